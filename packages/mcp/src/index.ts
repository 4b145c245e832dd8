export type { McpOptions } from "./options.ts";
export { createMcpServer, serveMcp } from "./server.ts";
