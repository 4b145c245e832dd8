import { linkResolver } from "@crawl/html";
import { readDate, readNumber } from "@crawl/html/values";
import { type ChildNode, isText } from "domhandler";
import { groupBy } from "../rows/groups.ts";
import { imageAddresses } from "../rows/images.ts";
import type { Box, Outline } from "../rows/outline.ts";
import { isMoney, isPrice } from "../rows/prices.ts";
import { lettersOf } from "./read.ts";

/** A place on a page that may hold a value: an element, one of its attributes, or a piece of its own text. */
export interface Spot {
  box: Box;
  attribute?: string;
  piece?: ChildNode;
  /** Whether it has other values too, from which a conversion only happens to pick this one. */
  isLoose?: boolean;
}

/** What a value is, which says how it may be written on a page. */
export type Kind = "text" | "number" | "date" | "url" | "markup";

/** Text up to this length is indexed. Longer text is looked for by its length. */
const SHORT = 200;
const NO_VALUE = /^(?:class|style|id|width|height|tabindex|colspan|rowspan|on\w+)$/;

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Finds where values are on a page. It may offer too much, since each selector is then tried. */
export class Spots {
  constructor(readonly page: Outline) {}

  readonly #texts = lazily(() =>
    this.page.boxes
      .filter((box) => box.size > 0 && box.size <= SHORT && box.last - box.index < 60)
      .map((box) => ({ box, text: this.page.textOf(box) })),
  );
  readonly #pieces = lazily(() =>
    this.page.boxes.flatMap((box) =>
      box.ownSize > 0
        ? box.element.children
            .filter(isText)
            .map((piece) => ({ box, piece, text: piece.data, letters: lettersOf(piece.data) }))
        : [],
    ),
  );
  readonly #attributes = lazily(() =>
    this.page.boxes.flatMap((box) =>
      Object.entries(box.element.attribs)
        .filter(([name, text]) => text.length <= 2000 && !NO_VALUE.test(name) && /^[a-z][\w-]*$/.test(name))
        .map(([attribute, text]) => ({ box, attribute, text })),
    ),
  );
  readonly #withDigits = lazily(() =>
    [
      ...this.#texts(),
      ...this.#pieces().filter(({ box }) => box.ownSize < box.size || box.pieces > 1 || box.sample.includes(":")),
      ...this.#attributes().filter(({ text }) => text.length < 40),
    ].filter(({ text }) => /\p{Nd}/u.test(text)),
  );
  readonly #byLetters = lazily(() =>
    groupBy([...this.#texts(), ...this.#attributes()], ({ text }) => lettersOf(text) || text),
  );
  readonly #byNumber = lazily(() => groupBy(this.#withDigits(), ({ text }) => readNumber(text, this.#language)));
  readonly #byDay = lazily(() =>
    groupBy(this.#withDigits(), ({ text }) =>
      /\d{4}|\d\D\d+\D\d/.test(text) ? readDate(text, this.#language)?.slice(0, 10) : undefined,
    ),
  );
  readonly #byUrl = lazily(() => {
    const [resolve, images] = [linkResolver(this.page.source), imageAddresses(this.page)];
    const shown = this.page.boxes
      .filter(({ element }) => images.has(element))
      .map((box) => ({ box, text: images.get(box.element) as string }));
    const written = this.#attributes().filter(
      ({ attribute, text }) => attribute === "href" || /^\S*[/.]\S*$/.test(text.slice(0, 200)),
    );
    const spots = written.map((spot) =>
      /^(?:href|src)$/.test(spot.attribute) ? { box: spot.box, text: spot.text } : spot,
    );
    return groupBy([...shown, ...spots], ({ text }) => resolve(text.trim())?.href);
  });

  get #language(): string | undefined {
    return this.page.boxes[0]?.element.attribs.lang;
  }

  #longText(letters: string, size: number): Spot[] {
    if (size < SHORT / 2) return [];
    const near = this.page.boxes.filter((box) => box.size > size / 2 && box.size < size * 1.5).slice(0, 500);
    return near
      .filter((box) => lettersOf(this.page.textOf(box)).startsWith(letters.slice(0, 40)))
      .map((box) => ({ box }));
  }

  #text(text: string, isPartial: boolean): Spot[] {
    const letters = lettersOf(text);
    const pieces = letters ? this.#pieces().filter((piece) => piece.letters.includes(letters)) : [];
    const whole = [...(this.#byLetters().get(letters || text) ?? []), ...this.#longText(letters, text.length)];
    if (!isPartial) {
      const isAllOrLabelled = (piece: (typeof pieces)[number]) =>
        piece.letters === letters
          ? piece.box.ownSize < piece.box.size || piece.box.pieces > 1
          : lettersOf(piece.text.replace(/^[^:：]*/, "")) === letters;
      return [...whole, ...pieces.filter(isAllOrLabelled)];
    }
    const around = pieces.map(({ box }) => ({ box }));
    // A value may run over several elements, and still be only part of their text.
    const spread =
      whole.length + pieces.length > 0 || !letters
        ? []
        : this.#texts()
            .filter((spot) => lettersOf(spot.text).includes(letters))
            .reverse();
    return [...whole, ...around.slice(0, 6), ...pieces, ...around.slice(6), ...spread];
  }

  #number(value: number): Spot[] {
    const found: Spot[] = this.#byNumber().get(value) ?? [];
    // Raised cents, and a new price beside an old one, read differently in a field than as plain text.
    const digits = value.toFixed(2).replace(".", "");
    const marked = this.#texts().filter(
      ({ box, text }) => box.children.length > 0 && box.size < 30 && text.replace(/\D/g, "") === digits,
    );
    const around = found
      .slice(0, 50)
      .flatMap(({ box: { parent } }) => [parent, parent?.parent, parent?.parent?.parent]);
    return [...found, ...marked, ...around.flatMap((box) => (box && box.size < SHORT ? [{ box }] : []))];
  }

  /** Marks the elements that have words beside a number or a date, and puts them last. */
  #byTightness(spots: Spot[], maxLetters: number): Spot[] {
    const isLoose = ({ box, attribute, piece }: Spot) =>
      !attribute &&
      !piece &&
      box.size > box.ownSize &&
      !isPrice(this.page, box) &&
      this.page.textOf(box).replace(/\P{L}+/gu, "").length > maxLetters;
    const marked = spots.slice(0, 2000).map((spot) => ({ ...spot, isLoose: isLoose(spot) }));
    return marked.sort((a, b) => Number(a.isLoose) - Number(b.isLoose));
  }

  /** The amounts of money, which is where a currency is. */
  ofMoney(): Spot[] {
    return this.#texts().filter(({ text }) => isMoney(text));
  }

  /** The likeliest come first. With `isPartial`, text that has more around the value counts too. */
  of(value: string | number, kind: Kind, isPartial = false): Spot[] {
    if (kind === "number") return this.#byTightness(this.#number(Number(value)), 5);
    if (kind === "date") return this.#byTightness(this.#byDay().get(String(value).slice(0, 10)) ?? [], 12);
    if (kind === "url") return this.#byUrl().get(String(value)) ?? [];
    return this.#text(
      kind === "markup"
        ? String(value).replace(/<[^<>]*>|!\[[^[\]]*\]|\([^()\s]*\/[^()\s]*\)|&#?\w+;/g, "")
        : String(value),
      isPartial,
    );
  }
}
