import type { SitemapWarning } from "./entry.ts";

/** A document's bytes cannot be read to the end, and fetching them again would not help. */
export class Unreadable extends Error {}

interface Fault {
  count: number;
  example: string | undefined;
  /**
   * `loss`: entries may be missing. `damage`: the file is faulty, but all of it was read. `harmless`: no warning is
   * given.
   */
  weight: "loss" | "damage" | "harmless";
}

/** Gathers a document's faults, so that one repeated 50,000 times gives one warning. */
export class Faults {
  readonly #found = new Map<string, Fault>();

  /** Notes a fault that costs no entry. */
  note(fault: string, example?: string): void {
    this.#add(fault, example, "damage");
  }

  /** Notes a fault that may have cost an entry. */
  lose(fault: string, example?: string): void {
    this.#add(fault, example, "loss");
  }

  /** Notes a breach of the protocol whose meaning is still clear, and which gives no warning. */
  tolerate(fault: string, example?: string): void {
    this.#add(fault, example, "harmless");
  }

  warnings(url: string): SitemapWarning[] {
    return [...this.#found]
      .filter(([, { weight }]) => weight !== "harmless")
      .map((found) => ({ url, message: `${url} ${describe(found)}`, incomplete: found[1].weight === "loss" }));
  }

  /** Every fault, as a phrase to put after the document's URL, such as "is cut short". */
  all(): string[] {
    return Array.from(this.#found, describe);
  }

  #add(fault: string, example: string | undefined, weight: Fault["weight"]): void {
    const known = this.#found.get(fault);
    if (known) known.count++;
    else this.#found.set(fault, { count: 1, weight, example: example && quote(example) });
  }
}

function describe([fault, { count, example }]: [string, Fault]): string {
  return example ? `${fault}: ${example}${count > 1 ? ` and ${count - 1} more` : ""}` : fault;
}

function quote(text: string): string {
  const short = text.length > 100 ? `${text.slice(0, 100)}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent)}"`;
}

/** Where warnings go if nobody listens. */
export const emitWarning = ({ message }: SitemapWarning): void => process.emitWarning(message, "SitemapWarning");
