export { checks } from "./checks/checks.ts";
export type { Check, CheckOptions } from "./checks/verdict.ts";
export type { Change } from "./incremental/changes.ts";
export { incremental } from "./incremental/incremental.ts";
export type { IncrementalOptions } from "./incremental/options.ts";
export { store } from "./store.ts";
export type { StoreOptions } from "./store-options.ts";
