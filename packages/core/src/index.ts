export { provided } from "./bus/provided.ts";
export type { Exporter, ExportStart } from "./contract/exporter.ts";
export type {
  Capacity,
  Commit,
  Frontier,
  FrontierSetup,
  Lease,
  Offer,
  Pace,
  Queued,
  Settlement,
  Shelf,
  Tables,
  Write,
} from "./contract/frontier.ts";
export type {
  ErrorHandler,
  Failure,
  Fetched,
  Follow,
  Handler,
  Page,
  Requeue,
  Response,
  Skip,
  SkipMeaning,
} from "./contract/page.ts";
export type {
  Context,
  Events,
  Extension,
  Harvest,
  Hooks,
  LogFields,
  Logger,
  Next,
  Plugin,
  Provides,
  Stage,
  Storage,
} from "./contract/plugin.ts";
export type { Json, Request, RequestInit, RequestMeta, RequestOptions, StartUrls, Target } from "./contract/request.ts";
export type { Result, Stats, Verdict } from "./contract/result.ts";
export type { Match, Route, Rule } from "./contract/rule.ts";
export type { RawReply, Wire } from "./contract/wire.ts";
export { createEngine, type Engine, type EngineOptions, type RunOptions } from "./engine.ts";
export { printable } from "./logger.ts";
export { type AutoThrottleOptions, autoThrottle } from "./policies/auto-throttle.ts";
export { type LimitOptions, limits } from "./policies/limits.ts";
export { type PolitenessOptions, politeness } from "./policies/politeness.ts";
export { type ScopeOptions, scope } from "./policies/scope.ts";
