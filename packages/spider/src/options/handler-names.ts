import type { LinkRule } from "@crawl/link-extractor/plugin";

/**
 * Has the compiler infer the handlers that rules name and those that are defined, and refuse a name that is missing.
 * Where it cannot know, because a name is any string or a plugin may bring the handler, the check at the start does.
 */
export type CheckedNames<Used extends string, Defined extends string> = {
  rules?: readonly (LinkRule & { handler?: Used })[];
  handlers?: Record<Defined, unknown>;
} & Verdict<NoInfer<Used>, NoInfer<Defined>>;

type Verdict<Used, Defined> = string extends Used
  ? unknown
  : [Used] extends [Defined]
    ? unknown
    : { plugins: unknown } | { "a rule names a handler that is not defined": Exclude<Used, Defined> };
