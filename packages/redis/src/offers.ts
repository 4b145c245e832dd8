import { createHash } from "node:crypto";
import type { Offer, Pace, Queued } from "@crawl/core";
import type { Gate } from "./gate.ts";

/** Each call blocks all of Redis, so a long list goes in parts. */
const OFFERS_A_CALL = 500;
/** Most links are to the same few pages, so this many taken keys are answered from memory. */
const RECENT = 20_000;
/** The bits of the script's answer to an offer: it was new, and its key is in the seen set. */
const [NEW, TAKEN] = [1, 2];

/** 96 bits, which makes a collision among a billion URLs about one in 10^11. */
export const digest = (key: string): string => createHash("sha256").update(key).digest("base64url").slice(0, 16);

/** A request as the script stores it. */
export const entryOf = ({ request, host }: Queued): object => ({
  host,
  request: JSON.stringify(request),
  priority: request.priority ?? 0,
  precedes: request.precedes,
  resource: request.resource || undefined,
});

const keyOf = (offer: Offer): string => ("skipped" in offer ? offer.skipped : offer.request.id);

/** Offers requests to the shared queue, leaving out those that this worker already knows to have been seen. */
export class Offers {
  readonly #gate: Gate;
  readonly #pace: (host: string) => Pace;
  readonly #taken = new Set<string>();

  constructor(gate: Gate, pace: (host: string) => Pace) {
    this.#gate = gate;
    this.#pace = pace;
  }

  /** Answers, for each offer, whether it was new. */
  async add(offers: readonly Offer[]): Promise<boolean[]> {
    const fresh = offers.map(() => false);
    const unknown = [...offers.entries()].filter(([, offer]) => !this.#taken.has(keyOf(offer)));
    for (let at = 0; at < unknown.length; at += OFFERS_A_CALL) {
      const part = unknown.slice(at, at + OFFERS_A_CALL);
      const answers = await this.#gate.call<string>("add", {
        offers: part.map(([, offer]) => this.#argumentsOf(offer)),
      });
      if (this.#taken.size >= RECENT) this.#taken.clear();
      for (const [place, [index, offer]] of part.entries()) {
        const answer = Number(answers[place]);
        fresh[index] = Boolean(answer & NEW);
        if (answer & TAKEN) this.#taken.add(keyOf(offer));
      }
    }
    return fresh;
  }

  #argumentsOf(offer: Offer): object {
    const key = digest(keyOf(offer));
    if ("skipped" in offer) return { key, exclude: offer.exclude };
    return { key, after: offer.after ?? [], pace: this.#pace(offer.host), ...entryOf(offer) };
  }
}
