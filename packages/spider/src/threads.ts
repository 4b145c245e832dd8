export { handlerThreads } from "./threads/pool.ts";
export { serveHandlers } from "./threads/serve.ts";
export { type PoolListeners, WorkerPool } from "./threads/worker-pool.ts";
