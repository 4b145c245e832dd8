import type { LinkRule } from "@crawl/link-extractor/plugin";

/**
 * Makes it a type error for a rule to name a handler that is not defined. If a name is a plain `string`, or a plugin
 * might add the handler, the type allows it, and the name is checked when the run starts.
 */
export type CheckedNames<Used extends string, Defined extends string> = {
  rules?: readonly (LinkRule & { handler?: Used })[];
  handlers?: Record<Defined, unknown>;
} & NameCheck<NoInfer<Used>, NoInfer<Defined>>;

type NameCheck<Used, Defined> = string extends Used
  ? unknown
  : [Used] extends [Defined]
    ? unknown
    : { plugins: unknown } | { "a rule names a handler that is not defined": Exclude<Used, Defined> };
