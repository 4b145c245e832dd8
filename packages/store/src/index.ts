export type { Change } from "./incremental/changes.ts";
export { type IncrementalOptions, incremental } from "./incremental/incremental.ts";
export { type StoreOptions, store } from "./store.ts";
