import { readFileSync } from "node:fs";
import { findAll, textContent } from "domutils";
import { parseDocument } from "htmlparser2";
import MarkdownIt from "markdown-it";
import { crawlWith } from "../../../../test/engine.ts";
import { scratch, serve } from "../../../../test/support.ts";
import { exportTo } from "../index.ts";

const page = (path, title, markdown, more) => ({ url: `https://site.test/docs${path}`, title, markdown, ...more });

async function exported(name, items) {
  const [file, { origin }] = [scratch(name), await serve({ "/": "" })];
  const { warnings } = await crawlWith(origin, { handlers: { parse: () => items }, plugins: exportTo(file) });
  return { text: readFileSync(file, "utf8"), warnings };
}

const PAGES = [
  page("/guide/step-10", "Ten", "Pour it slowly into [the cup](/cup). Then wait."),
  page("/guide/index.html", "Guide", "# Guide\n\n[Top](https://site.test/docs/guide/index.html#top)"),
  page("/guide/step-2", "Two", "# Step two", { description: "All about tea" }),
  page("/guide/step-2", "Two", "Its second chunk: é"),
  page("/guide/", "Guide", "# Guide\n\n[Top](https://site.test/docs/guide/#top)"),
  page("/logo", null, null),
  page("/", "Tea", "# Tea", { description: "All about tea" }),
];

test("a .md file has every page's text once, in the order of the addresses", async () => {
  const { text, warnings } = await exported("site.md", PAGES);
  expect(text.split("\n---\n\n")).toEqual([
    "Source: <https://site.test/docs/>\n\n# Tea\n",
    "Source: <https://site.test/docs/guide/>\n\n# Guide\n\n[Top](https://site.test/docs/guide/#top)\n",
    "Source: <https://site.test/docs/guide/step-2>\n\n# Step two\n\nIts second chunk: é\n",
    "Source: <https://site.test/docs/guide/step-10>\n\n# Ten\n\nPour it slowly into [the cup](/cup). Then wait.\n",
  ]);
  expect(warnings).toEqual([expect.stringMatching(/no text \(1\).*docs\/logo/)]);
  expect((await exported("llms-full.txt", [...PAGES.slice(2), ...PAGES.slice(0, 2)])).text).toBe(text);
});

test("a .md file is refused for items that have no Markdown", () =>
  expect(exported("site.md", [{ url: "https://site.test/", price: 1 }])).rejects.toThrow(/"markdown" of items/));

test("llms.txt lists the pages by folder, each with a note", async () =>
  expect((await exported("llms.txt", PAGES)).text).toBe(`# Tea

> All about tea

## Pages

- [Tea](https://site.test/docs/): All about tea
- [https://site.test/docs/logo](https://site.test/docs/logo)

## guide

- [Guide](https://site.test/docs/guide/)
- [Two](https://site.test/docs/guide/step-2)
- [Ten](https://site.test/docs/guide/step-10): Pour it slowly into the cup.
`));

test("crawled text stays text in llms.txt", async () => {
  const odd = "1. a](http://b.test) *c* <script> &amp; _d_ `e` #";
  const { text } = await exported("llms.txt", [page("/a (1)/", odd.replace(" *", "\n\n*"), "", { description: odd })]);
  const elements = findAll(() => true, parseDocument(new MarkdownIt({ html: true }).render(text)).children);
  expect(elements.map(({ name }) => name).join(" ")).toBe("h1 blockquote p h2 ul li a");
  expect([0, 2, 6].map((nth) => textContent(elements[nth]))).toEqual([odd, odd, odd]);
  expect(elements[6].attribs.href).toBe("https://site.test/docs/a%20%281%29/");
});
