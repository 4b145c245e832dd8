import { toMarkdown } from "../../markdown.ts";

const sentences = (word, count = 8) =>
  `${word} ${"and the bridge carried its first cars at noon, after two years of work. ".repeat(count)}`;
const p = (word, count) => `<p>${sentences(word, count)}</p>`;
const links = (word) => `<ul><li><a href="/1">${word} one</a><li><a href="/2">${word} two</a></ul>`;
const NEWS = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>';
const CHROME = `<header><a href="/">drop_site</a></header><nav>${links("drop_menu")}</nav>`;
const FOOTER = `<div class="cookie-notice">${p("drop_cookies", 10)}</div><footer>${p("drop_legal", 1)}</footer>`;

/** Each page names what must be kept `keep_…`, and what must not `drop_…`. */
function check(body, url = "https://site.test/a/b") {
  const marks = (text) => text.match(/(?:keep|drop)_\w+/g) ?? [];
  const shown = body.replace(/<title>.*?<\/title>/, "");
  expect(marks(toMarkdown({ url, body }))).toEqual(marks(shown).filter((mark) => mark.startsWith("keep")));
}
const pages = (name, table) =>
  describe(name, () => test.each(Object.entries(table))("%s", (_, html) => check(CHROME + html + FOOTER)));

pages("an article", {
  "loses what is around it": `${NEWS}<div><p>drop_ticker</p><article><h1>keep_title</h1><div class="byline">drop_author</div>
    <div>${p("keep_one")}<div class="shareBar">drop_share</div>${p("keep_two")}</div></article><div>${p("drop_other", 1)}</div>
    <div id="comments">${p("drop_comment", 40)}</div></div><aside>${p("drop_aside", 2)}</aside>`,
  "loses teasers, forms and their titles": `${NEWS}<h1>keep_title</h1><div>${p("keep_text", 30)}
    <div><h3><a href="/x">drop_teaser</a></h3>${p("drop_lead", 1)}</div><form><label>drop_field</label></form><h2>drop_more</h2>${links("drop_link")}</div>`,
  "keeps its lead, captions and its author's lists": `${NEWS}<h1>keep_title</h1><div>${p("keep_lead", 1)}</div><div>${p("keep_one")}
    ${links("keep_link")}<figure><figcaption>keep_caption</figcaption></figure>${p("keep_two")}</div>`,
  "keeps a second box of its text": `${NEWS}<h1>keep_title</h1><div class="a">${p("keep_one", 20)}</div><div class="ad">drop_ad</div><div class="b">${p("keep_two")}</div>`,
  "keeps paragraphs that are named after the paywall": `${NEWS}<h1>keep_title</h1><div>${p("keep_free")}
    <p class="paywall">${sentences("keep_paid", 3)}<p class="paywall">${sentences("keep_more", 3)}</div>`,
  "is found in a script without spaces": `${NEWS}<h1>keep_title</h1><div><p>keep_text${"大桥经过两年施工于今天中午正式通车。".repeat(2)}</div><div class="b">drop_box</div>`,
});

pages("no article", {
  "a page beside a small article": `<div><h1>keep_title</h1>${p("keep_text")}</div><div><article>keep_teaser</article></div>`,
  "a headline in #header": `<div id="header"><h1>keep_title</h1></div><div id="content">${p("keep_text")}</div>`,
  "a headline above main": `<div><h1>keep_title</h1><p>keep_lead</p></div><main>${p("keep_text")}</main><p>drop_after`,
  "a main around the wrong thing": `<main>keep_little</main><div>${p("keep_text")}</div>`,
  "a wrapper with a misleading name": `<div class="sidebar-layout" style="position:fixed"><h1>keep_title</h1>${p("keep_text")}</div>`,
  "a manual whose subjects sound like chrome": `<h1>keep_title</h1><section id="cookies"><h2>keep_cookies</h2>${p("keep_text")}</section>
    <div id="comments"><h2>Comments</h2>keep_comments</div><div class="sect1" id="sharing">keep_sharing</div>`,
  "a manual that calls itself an article": `<meta property="article:published_time" content="2020"><article><h1>keep_title<a href="#t">¶</a></h1>
    ${p("keep_text")}<h2>keep_also</h2>${links("keep_link")}</article>`,
  "a manual's notes, but not its outline": `<main><div><h1>keep_title</h1>${p("keep_text")}<aside>keep_note</aside></div>
    <div><div class="tableOfContents"><a href="#a">drop_outline</a></div></div></main>`,
  "a manual whose headings link to its contents": `<h1>keep_title</h1>${p("keep_text")}<h2><a class="toc-backref" href="#id1">keep_heading</a></h2>`,
  "a manual's short dropdown, and the menus that it names": `<h1>keep_title</h1>${p("keep_text")}<p>Choose <span class="guimenu">keep_file</span>.</p>
    <details class="sd-dropdown"><summary>keep_more</summary><p>keep_inner</details>`,
  "a manual whose body is called an article": `<body class="article"><h1>keep_title</h1><div class="sectionbody">${p("keep_text")}<div>${links("keep_link")}</div></div>`,
  "a headline that says more than the title": `<title>keep_hooks(5)</title><div id="header"><h1>keep_hooks(5) Manual Page</h1></div><div><h2>keep_hooks</h2>${p("keep_text")}</div>`,
  "a table whose columns sound like chrome": `<h1>keep_title</h1>${p("keep_text")}<table><tr><th>keep_a<th>keep_b<tr><td class="share">keep_share<td class="comment">keep_comment</table>`,
  "words in a sentence": `<h1>keep_title</h1><p>${sentences("keep_text")}<a class="related" href="/x">keep_link</a> ends it.`,
  "tabs that are styled as a menu": `<h1>keep_title</h1>${p("keep_text")}<ul class="nav nav-tabs"><li class="nav-item"><a href="#a">keep_a</a>
    <li class="nav-item"><a href="#b">keep_b</a></ul>`,
  "search results": `<h1>keep_title</h1><ul><li class="search-result"><a href="/1">keep_one</a><li class="search-result"><a href="/2">keep_two</a></ul>`,
  "a listing": `<h1>keep_title</h1><div>${["a", "b", "c"].map((id) => `<article class="post"><h2><a href="/${id}">keep_${id}</a></h2>${p(`keep_${id}`, 3)}</article>`).join("")}</div>`,
  "a product with no sentence": `<h1>keep_title</h1><span>keep_price</span><div class="product-meta">keep_sku</div><div class="review"><p class="comment">keep_review</p></div>`,
  "a forum": `<h1>keep_title</h1>${p("keep_question", 1)}<div class="comment first">${p("keep_one", 4)}</div><div class="comment">${p("keep_two", 4)}</div>`,
  "a restaurant's menu": `<h1>keep_title</h1><div class="menu"><p>keep_soup of the day, 4.50<p>keep_bread and butter, 2.00</div>`,
});

test("a home page keeps all its sections, whatever it calls itself", () => {
  const sections = `<div><h1>keep_title</h1>${p("keep_text")}</div><div class="cta">keep_offer</div><div>${links("keep_link")}</div>`;
  check(`${NEWS}${CHROME}${sections}<div class="social-proof">keep_quote</div>${FOOTER}`, "https://site.test/");
});

test("the headline is the heading that the title names, rather than the site's", () => {
  check(
    `<title>keep_bridge reopens | News</title><header><h1><a href="/">drop_site</a></h1></header><h2>keep_bridge reopens</h2>${p("keep_text")}`,
  );
});
