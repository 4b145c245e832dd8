import type { Extension, Plugin } from "@crawl/core";

/** Marks the place of a spider's own plugins among the built-in ones. */
export const OWN: Extension = { name: "own plugins" };

/** One of the spider's own plugins takes the place of the built-in one with its name, and the rest go at the mark. */
export function withOwn<Item>(builtIn: readonly Plugin<Item>[], own: readonly Plugin<Item>[]): Plugin<Item>[] {
  const replacements = builtIn.map((plugin) => own.find(({ name }) => name === plugin.name));
  const added = own.filter((plugin) => !replacements.includes(plugin));
  const all = builtIn.flatMap((plugin, index) => (plugin === OWN ? added : (replacements[index] ?? plugin)));
  // The HTTP transport answers every request, so any other transport must come before it.
  const isLast = ({ name }: Plugin<Item>): boolean => name === "http";
  return [...all.filter((plugin) => !isLast(plugin)), ...all.filter(isLast)];
}
