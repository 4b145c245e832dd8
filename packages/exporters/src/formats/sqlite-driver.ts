import { exportError } from "../errors.ts";

/** Loads SQLite, which only `.sqlite` files need. */
export async function loadSqlite(): Promise<typeof import("node-sqlite3-wasm")> {
  try {
    return (await import("node-sqlite3-wasm")).default;
  } catch (error) {
    const advice = "It cannot be bundled: mark it as external, and install it beside the bundle.";
    throw exportError("CRAWL_MISSING_PACKAGE", `A .sqlite output needs node-sqlite3-wasm. ${advice}`, error);
  }
}
