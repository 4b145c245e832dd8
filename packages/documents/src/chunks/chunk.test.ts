import fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { chunkMarkdown } from "./chunk.ts";

const range = (count) => Array.from({ length: count }, (_, n) => n);
const cut = (markdown, size) => chunkMarkdown(markdown, { size }).map((chunk) => chunk.markdown);
const htmlOf = (markdown) => micromark(markdown, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });

test("each section is a chunk, with its trail and its anchor", () => {
  const markdown =
    "Intro\n\n# Tea\n\n## The `pot`\n\nWarm it.\n\n- ### Nested\n\n### [Lid](/l)\n\n```\n# no heading\n```\n\nCups\n----\n\nTwo.";
  const chunks = chunkMarkdown(markdown, { size: 500, anchors: ["tea", "pot", "nested", "lid", null] });
  expect(chunks.map(({ headings, anchor, markdown }) => [headings, anchor, markdown])).toEqual([
    [[], null, "Intro"],
    [["Tea", "The pot"], "pot", "# Tea\n\n## The `pot`\n\nWarm it.\n\n- ### Nested"],
    [["Tea", "The pot", "Lid"], "lid", "### [Lid](/l)\n\n```\n# no heading\n```"],
    [["Tea", "Cups"], null, "Cups\n----\n\nTwo."],
  ]);
});

test.each([
  ["blocks before sentences", "One. Two.\n\nThree is long. Four.", ["One. Two.", "Three is long. Four."]],
  ["sentences", "It boils, e.g. now. It steams. It stops.", ["It boils, e.g. now. It steams.", "It stops."]],
  ["Chinese sentences", `${"茶".repeat(20)}。${"水".repeat(20)}。`, [`${"茶".repeat(20)}。`, `${"水".repeat(20)}。`]],
  ["no link", "Do read this [A. B c](/a) today.", ["Do read this [A. B c](/a)", "today."]],
  ["nothing before a mark", "The total of all the sums is 3 # of x", ["The total of all the sums is", "3 # of x"]],
  ["no character", `a${"😀".repeat(20)}`, [`a${"😀".repeat(14)}`, "😀".repeat(6)]],
  ["a list between items", "1. one one one\n2. two two two\n3. three", ["1. one one one\n2. two two two", "3. three"]],
  [
    "an item, without its indent",
    "10. Boil the water:\n\n    ```\n    boil()\n    ```",
    ["10. Boil the water:", "```\nboil()\n```"],
  ],
  ["a quote", "> One one one one.\n>\n> Two two two two.", ["> One one one one.", "> Two two two two."]],
  ["code", "```js\n  one(1111)\n\n  two(2222)\n```", ["```js\n  one(1111)\n\n```", "```js\n  two(2222)\n```"]],
  ["a table", "|a|b|\n|-|-|\n|one|1111|\n|two|2222|", ["|a|b|\n|-|-|\n|one|1111|", "|a|b|\n|-|-|\n|two|2222|"]],
  [
    "a long cell",
    "|a|b|\n|-|-|\n|x|One one one. Two two two.|",
    ["|a|b|\n|-|-|\n|x|One one one.|", "|a|b|\n|-|-|\n||Two two two.|"],
  ],
  ["text for a last heading", "One one one. Two two.\n\n# The end", ["One one one.", "Two two.\n\n# The end"]],
  ["no code for its heading", "# Heading\n\n```\nboil(the, water)\n```", ["```\nboil(the, water)\n```"]],
  ["nothing of nothing", " \n\n", []],
])("it cuts %s", (_, markdown, chunks) => expect(cut(markdown, 30)).toEqual(chunks));

test("a file with a BOM, CRLF and front matter", () => {
  const chunks = chunkMarkdown("\uFEFF---\r\ntitle: A\r\n---\r\n# B\r\n\r\nC\r\n", { size: 99 });
  expect(chunks).toMatchObject([
    { headings: [], markdown: "---\ntitle: A\n---" },
    { headings: ["B"], markdown: "# B\n\nC" },
  ]);
});

test("ids differ between pages and repeated headings, and an edit leaves other sections' alone", () => {
  const idsOf = (first, url) =>
    chunkMarkdown(`# A\n\n${first}\n\n# B\n\nb\n\n# B\n\nb`, { size: 20, url }).map(({ id }) => id);
  const [before, after] = [idsOf("a", "/1"), idsOf("One two. Three four. Five.\n\n# New\n\nn", "/1")];
  expect(new Set([...before, ...idsOf("a", "/2")]).size).toBe(6);
  expect([after[0], ...after.slice(-2)]).toEqual(before);
  // Vector stores keep these, so they must never change.
  expect(before[0]).toBe("b42387dd-29b0-8c48-8877-992b09951e18");
});

test.each([0, 19, 50.5, undefined])("the size %s is refused", (size) =>
  expect(() => chunkMarkdown("a", { size })).toThrow(/whole number of characters, 20 or more/),
);

describe("any document", () => {
  const count = (most) => fc.integer({ min: 1, max: most });
  const words = (n) =>
    range(n)
      .map((i) => (i % 5 === 4 ? "W." : "W"))
      .join(" ");
  const indented = (first, rest) => (text) => first + text.replaceAll("\n", `\n${rest}`);
  const { blocks } = fc.letrec((tie) => ({
    block: fc.oneof(
      { maxDepth: 2 },
      count(40).map(words),
      count(12).map(
        (n) =>
          `\`\`\`\n${range(n)
            .map(() => "  C C")
            .join("\n")}\n\`\`\``,
      ),
      fc.tuple(count(8), count(12)).map(([rows, n]) => `| h | h |\n|-|-|${`\n| T | ${"T ".repeat(n)}|`.repeat(rows)}`),
      tie("blocks").map(indented("> ", "> ")),
      fc
        .array(tie("blocks"), { minLength: 1, maxLength: 2 })
        .map((items) => items.map(indented("- ", "  ")).join("\n\n")),
    ),
    blocks: fc.array(tie("block"), { minLength: 1, maxLength: 2 }).map((list) => list.join("\n\n")),
  }));
  // Each word gets a number of its own, after a letter that tells its kind of block.
  const documents = fc.array(fc.tuple(count(3), blocks), { minLength: 1, maxLength: 3 }).map((sections) => {
    let n = 0;
    const text = sections.map(([level, body]) => `${"#".repeat(level)} H\n\n${body}`).join("\n\n");
    return text.replace(/[WCTH]/g, (letter) => letter + n++);
  });
  const found = (text, letters) => text.match(new RegExp(`[${letters}]\\d+`, "g")) ?? [];
  const inside = (html, tag) => found(html.match(new RegExp(`<${tag}>.*?</${tag}>`, "gs"))?.join("") ?? "", "WCT");

  test("keeps every word once, in order, and in its kind of block", () =>
    fc.assert(
      fc.property(documents, fc.integer({ min: 60, max: 300 }), (markdown, size) => {
        const chunks = chunkMarkdown(markdown, { size });
        const texts = chunks.map((chunk) => chunk.markdown);
        const html = texts.map(htmlOf).join("");
        expect(texts.filter((text) => text.length > size || found(text, "WCT").length === 0)).toEqual([]);
        expect(found(html, "WCT")).toEqual(found(markdown, "WCT"));
        expect([inside(html, "pre"), inside(html, "td")]).toEqual([found(markdown, "C"), found(markdown, "T")]);
        expect([...new Set(chunks.flatMap(({ headings }) => headings))]).toEqual(found(markdown, "H"));
        for (const [block] of markdown.matchAll(/^```\n[^`]*```|(?:^\|.*\n?)+/gm))
          if (block.length <= size) expect(texts.join("\0")).toContain(block.trim());
      }),
      { seed: 1, numRuns: 80 },
    ));

  test("stays within the size, whatever its marks", () => {
    const piece = fc.constantFrom(
      ..."\n\n\n >>-#|`*[]()\\\t😀",
      "```",
      "1. ",
      "|-|\n",
      "    ",
      "word ",
      "xxxxxxxxxxxxxxxxxxxxx",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 150, size: "max" }), count(40), (pieces, extra) => {
        const texts = cut(pieces.join(""), 19 + extra);
        expect(texts.filter((text) => text.length > 19 + extra || !text.isWellFormed())).toEqual([]);
        const letters = (text) => text.replace(/[^x]/g, "").length;
        const trails = chunkMarkdown(pieces.join(""), { size: 19 + extra }).flatMap(({ headings }) => headings);
        expect(letters(texts.join("") + trails.join(""))).toBeGreaterThanOrEqual(letters(pieces.join("")));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
