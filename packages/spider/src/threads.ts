export { handlerThreads } from "./threads/pool.ts";
export { serveHandlers } from "./threads/serve.ts";
