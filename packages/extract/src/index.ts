export { extractRows } from "./rows/rows.ts";
