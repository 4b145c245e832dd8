import type { Provides } from "../contract/plugin.ts";

/**
 * Gathers everything of one kind that plugins provide, for use before a run. During one, use `context.provided`.
 *
 * ```ts
 * const formats = provided(plugins, "formats");
 * ```
 */
export function provided<Kind extends keyof Provides>(
  plugins: readonly { provides?: Partial<Provides> }[],
  kind: Kind,
): NonNullable<Provides[Kind]> {
  return Object.assign({}, ...plugins.map(({ provides }) => provides?.[kind]));
}
