import { findAll, textContent } from "domutils";
import fc from "fast-check";
import { parseDocument } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { toMarkdown } from "../../markdown.ts";

// micromark, with GitHub's extensions, is the oracle: what it reads in the Markdown must be what the page said.
const GFM = { extensions: [gfm()], htmlExtensions: [gfmHtml()], allowDangerousHtml: true };
const readBack = (html, options) =>
  parseDocument(micromark(toMarkdown({ url: "https://site.test/", body: html }, { content: "body", ...options }), GFM));
const named = (document, pattern) => findAll(({ name }) => pattern.test(name), document.children);
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const collapsed = (text) => text.replace(/\s+/g, " ").trim();
const unspaced = (text) => text.replace(/\s+/g, "");
const check = (arbitrary, test) => fc.assert(fc.property(arbitrary, test), { seed: 7, numRuns: 120 });

const PIECES = [
  ..."*_`~\\[]()<>!#|-+=&:.; ",
  " ",
  "a",
  "word",
  "1",
  "é",
  "漢",
  "😀",
  "&amp;",
  "<b>",
  "---",
  "```",
  "1.",
  "http://a.test",
  "www.a.test/",
  "a@b.test",
  "\\|",
];
const textOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
const text = textOf(PIECES);
const wrapped = (tags, content) =>
  fc
    .tuple(fc.constantFrom(...tags), fc.array(content, { minLength: 1, maxLength: 3 }))
    .map(([tag, parts]) => `<${tag}>${parts.join("")}</${tag.split(" ")[0]}>`);
const { block } = fc.letrec((tie) => ({
  inline: fc.oneof(
    { maxDepth: 3 },
    text.map(escaped),
    fc.constant("<br>"),
    wrapped(["b", "em", "del", "code", "span", 'a href="/x"'], tie("inline")),
  ),
  block: fc.oneof(
    { maxDepth: 3 },
    wrapped(["p", "h2", "div", "pre"], tie("inline")),
    wrapped(["blockquote"], tie("block")),
    wrapped(["ul", "ol", 'ol start="9"'], wrapped(["li"], tie("block"))),
  ),
}));

test("text is never taken for markup", () =>
  check(fc.tuple(fc.constantFrom("p", "h2", "li", "blockquote"), text), ([tag, words]) => {
    const document = readBack(`<${tag}>${escaped(words)}</${tag}>`);
    expect(collapsed(textContent(document))).toBe(collapsed(words));
    expect(named(document, /^(?!(?:p|h2|ul|li|blockquote|a)$)/)).toEqual([]);
  }));

test("however elements nest, every character comes back and no mark shows", () =>
  check(wrapped(["div"], block), (html) => {
    expect(unspaced(textContent(readBack(html)))).toBe(unspaced(textContent(parseDocument(html))));
  }));

test("a bare address leads where it says", () => {
  const path = textOf([..."~_*&=[]/a", "(b)", "%20"]).map((middle) => `https://site.test/${middle}z`);
  const around = fc.constantFrom(
    ["", ""],
    ["See ", "."],
    ["(", ")"],
    ["[", "]"],
    ["<b>", "</b>s"],
    ["", "<code>x</code>"],
  );
  check(fc.tuple(path, around), ([address, [before, after]]) => {
    fc.pre(before !== "(" || !address.includes("("));
    fc.pre(before !== "[" || !address.includes("["));
    const links = named(readBack(`<p>${before}${escaped(address)}${after}`), /^a$/);
    expect(links.map(({ attribs }) => decodeURI(attribs.href))).toEqual([decodeURI(address)]);
  });
});

test("each item comes back with the number that a browser shows", () => {
  const number = fc.option(fc.integer({ min: -1, max: 11 }), { freq: 2 });
  const item = fc.record({ value: fc.oneof(fc.constant(null), number), isEmpty: fc.boolean() });
  const list = fc.record({ start: number, reversed: fc.boolean(), items: fc.array(item, { maxLength: 4 }) });
  const around = fc.constantFrom("", "<ul><li>", "<ul><li>text", "<blockquote>");
  check(fc.tuple(around, fc.array(list, { maxLength: 3 })), ([opening, lists]) => {
    const shown = [];
    let html = opening;
    for (const { start, reversed, items } of lists) {
      html += `<ol start="${start}" ${reversed ? "reversed" : ""}>`;
      let next = start ?? (reversed ? items.length : 1);
      for (const { value, isEmpty } of items) {
        html += `<li value="${value}">${isEmpty ? "" : "item"}</li>`;
        if (!isEmpty) shown.push(`${value ?? next}. item`);
        next = (value ?? next) + (reversed ? -1 : 1);
      }
      html += "</ol>";
    }
    const numberOf = (li) => Number(li.parent.attribs.start ?? 1) + named(li.parent, /^li$/).indexOf(li);
    const read = named(readBack(html), /^li$/)
      .filter((li) => named(li, /^li$/).length === 0 && textContent(li).includes("item"))
      .map((li) => `${li.parent.name === "ol" ? `${numberOf(li)}. ` : ""}${textContent(li).trim()}`);
    expect(read).toEqual(shown);
  });
});

test("onHeading hears of the very headings that a parser finds", () =>
  check(fc.tuple(wrapped(["div"], block), fc.boolean()), ([html, links]) => {
    const heard = [];
    const document = readBack(html, { links, onHeading: ({ text }) => heard.push(unspaced(text)) });
    expect(heard).toEqual(named(document, /^h\d$/).map((heading) => unspaced(textContent(heading))));
  }));

test("code comes back to the character, at any depth of lists and quotes", () => {
  const code = textOf([...PIECES, "\n", "\n\n", "\t", "    "]).map((middle) => ` a${middle}z`);
  check(
    fc.tuple(fc.array(fc.constantFrom("<ul><li>", "<ol><li>x", "<blockquote>"), { maxLength: 4 }), code),
    ([around, lines]) => {
      const markdown = toMarkdown({ body: `${around.join("")}<pre>${escaped(lines)}</pre>` }, { content: "body" });
      // micromark's HTML loses the newlines of code in some tight lists, so another parser reads this.
      const blocks = named(parseDocument(new MarkdownIt().render(markdown)), /^pre$/);
      expect(blocks.map((pre) => textContent(pre).replace(/^[ \t]+$/gm, ""))).toEqual([
        `${lines}\n`.replace(/^[ \t]+$/gm, ""),
      ]);
    },
  );
});

test("each cell comes back in its place", () => {
  const cell = fc.tuple(
    fc.constantFrom("span", "code", "b"),
    text.map((words) => `x${words}`),
  );
  check(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 3 }), (rows) => {
    const cells = (row) => row.map(([tag, words]) => `<td><${tag}>${escaped(words)}</${tag}>`).join("");
    const document = readBack(`<table><tr><th>A<th>B${rows.map((row) => `<tr>${cells(row)}`).join("")}</table>`);
    expect(named(document, /^td$/).map(textContent)).toEqual(rows.flat().map(([, words]) => collapsed(words)));
  });
});

test("links and images keep their addresses and their words", () =>
  check(fc.tuple(text, text), ([path, words]) => {
    const address = new URL(`/p${path}`, "https://site.test/").href;
    const document = readBack(`<a href="${escaped(address)}">x${escaped(words)}</a><img src="${escaped(address)}">`);
    const [link, image] = named(document, /^(?:a|img)$/);
    expect([link.attribs.href, image.attribs.src].map(decodeURI)).toEqual([address, address].map(decodeURI));
    expect(textContent(link)).toBe(collapsed(`x${words}`));
  }));

test("no soup of tags throws, or puts HTML in the Markdown", () => {
  const tags =
    "a b table tr td th caption pre code ul ol li h1 main nav button template math picture img dt details".split(" ");
  const attributes = [
    "",
    " hidden",
    ' class="tabs"',
    ' class="gutter"',
    ' class="comment"',
    ' href="#a"',
    ' id="S:1"',
    ' id="B:1"',
    " rowspan=0",
  ];
  const token = fc.oneof(
    fc.tuple(fc.constantFrom(...tags), fc.constantFrom(...attributes)).map(([tag, rest]) => `<${tag}${rest}>`),
    fc.constantFrom(...tags).map((tag) => `</${tag}>`),
    fc.constantFrom(
      "1",
      "&lt;script>",
      "`",
      "<!--/$-->",
      "A sentence that is long enough to count as the prose of a page. ",
    ),
  );
  check(fc.array(token, { maxLength: 60, size: "max" }), (tokens) => {
    const html = micromark(toMarkdown({ url: "https://site.test/news/a", body: tokens.join("") }), {
      allowDangerousHtml: true,
    });
    expect(html).not.toContain("<script");
  });
});
