import { select } from "./index.ts";
import { toMarkdown } from "./markdown.ts";

const markdownOf = (body) => toMarkdown({ url: "https://site.test/docs/page", body });

test("the main content keeps its tables and code, with absolute links", () => {
  const markdown =
    markdownOf(`<base href="/v2/"><header>Site</header><main><nav><a href="/">Home</a></nav><h1>Title</h1>
    <p><a href="../a?x=1&amp;y=2">link</a> <img src="i.png" alt="i"></p><script>hidden()</script>
    <table><tr><th>A<th>B<tr><td>1<td>2</table><pre><code class="language-js">if (a &lt; b)\n  go();</code></pre></main><p>Outside`);
  for (const part of [
    "# Title",
    "[link](https://site.test/a?x=1&y=2)",
    "![i](https://site.test/v2/i.png)",
    "| 1 | 2 |",
    "```js\nif (a < b)\n  go();\n```",
  ]) {
    expect(markdown).toContain(part);
  }
  expect(markdown).not.toMatch(/Site|Home|hidden|Outside/);
});

test("with no main element, what surrounds the content is left out", () => {
  const body =
    '<title>T</title><header>Site</header><div class="sidebar">Side</div><div role="navigation">Up</div><h2>Text</h2><footer>Legal</footer>';
  expect(markdownOf(body)).toBe("## Text");
  expect(markdownOf("<header><h1>Own</h1></header><article>One</article><article>Two</article>")).toMatch(
    /# Own\s+One\s+Two/,
  );
});

test("a pre with no code inside is still a code block", () => {
  expect(markdownOf("<pre>SELECT *\n  FROM t;</pre>")).toBe("```\nSELECT *\n  FROM t;\n```");
});

test("definition lists and details become plain Markdown", () => {
  const body =
    '<dl><dt><a href="#a">Term</a><dd><p><b>Sense</b><pre>x\n</pre></dl><details><summary>More</summary>Text</details>';
  expect(markdownOf(body)).toBe("[Term](https://site.test/docs/page#a)\n\n**Sense**\n\n```\nx\n```\n\nMore\n\nText");
});

describe("choosing the content", () => {
  const body = `<main><p>Main</p><p class="ad">Ad</p></main><nav class="part"><p>One</p><p class="part">Two</p><p class="ad">Ad</p></nav>
    <table><tr><td>Cell</table><pre class="language-js"><code>a\n b</code></pre>`;
  const page = { body };

  test("content gives every match once and in the page's order, even navigation", () => {
    expect(toMarkdown(page, { content: [".part", "//main"], exclude: ".ad" })).toBe("Main\n\nOne\n\nTwo");
  });

  test("content that matches nothing, or only what is excluded, gives nothing", () => {
    expect(toMarkdown(page, { content: "#none" })).toBe("");
    expect(toMarkdown(page, { content: "main p", exclude: "main" })).toBe("");
  });

  test("exclude applies to the automatic choice too, and leaves the page as it was", () => {
    expect(toMarkdown(page, { exclude: [".ad", "//pre"] })).toBe("Main");
    expect(select(page).css(".ad").length).toBe(2);
  });

  test("a selector that names tbody gets a browser's tree", () => {
    expect(toMarkdown(page, { content: "table > tbody td" })).toBe("Cell");
    expect(toMarkdown({ body, parser: "browser" }, { content: "table > * > tr" })).toBe("Cell");
  });

  test("a bad selector throws", () => {
    expect(() => toMarkdown(page, { exclude: "p[" })).toThrow('Invalid CSS selector "p["');
  });

  test("a selection is converted whole", () => {
    expect(toMarkdown(select(page).css("nav"), { exclude: ".ad" })).toBe("One\n\nTwo");
    expect(toMarkdown(select(page).css("nav"), { content: ".ad" })).toBe("Ad");
    expect(toMarkdown(select(page).css("code"))).toBe("```js\na\n b\n```");
    expect(toMarkdown(select(page).css("main p::text"))).toBe("Main\n\nAd");
    expect(toMarkdown(select(page).css("#none"))).toBe("");
    expect(toMarkdown(select(page))).toBe(toMarkdown(page));
  });
});

test("links: false keeps a link's words, and no target or image", () => {
  const body = `<p>In 2020<sup><a href="#n">1</a></sup> <a href="/a"><b>one</b></a><a href="/b">two</a><img src="i.png" alt="i">.
    <ul><li><a href="/c"><img src="c.png"></a></ul>`;
  expect(toMarkdown({ body }, { links: false, content: "body" })).toBe("In 2020^1 **one** two.");
});

test("without a URL, links stay as they are written", () => {
  expect(toMarkdown({ body: '<p>See <a href="../a b">this</a>' })).toBe("See [this](../a%20b)");
});

test.each(["", " ", "<", "<frameset>", "<table>", "\0", "<?xml version='1.0'?>"])("%j gives no error", (body) => {
  expect(markdownOf(body)).toMatch(/^(?:\\<)?$/);
});

test.each(["<div>", "<b><i>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<h2><span>"])(
  "%s may nest deeper than the call stack",
  (tags) => expect(markdownOf(`${tags.repeat(20_000)}word`)).toContain("word"),
);

test.each([
  ["750,000 tags", () => "<p>".repeat(750_001)],
  ["750,000 tags", () => `<iframe srcdoc="${"&lt;p>".repeat(750_001)}"></iframe>`],
  ["2,000,000 attributes", () => `<p ${[..."abcdefghijklmnopqrstuvwxyz"].join(" ")}>`.repeat(80_000)],
  ["50,000,000 characters", () => `<base href="/${"a".repeat(60_000)}/">${'<a href="b">c</a>'.repeat(1000)}`],
])("a page with more than %s is refused by name", (limit, make) => {
  expect(() => markdownOf(make())).toThrow(
    `Cannot convert https://site.test/docs/page to Markdown: it has more than ${limit}`,
  );
});
