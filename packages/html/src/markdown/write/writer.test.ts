import { toMarkdown } from "../../markdown.ts";

const markdownOf = (body) => toMarkdown({ url: "https://site.test/docs/page", body }, { content: "body" });
const cases = (name, table) =>
  describe(name, () => test.each(table)("%s", (_, html, markdown) => expect(markdownOf(html)).toBe(markdown)));

cases("text", [
  ["space moves outside emphasis", "a<b> b </b>c <em>d</em> <del>e</del>", "a **b** c *d* ~~e~~"],
  [
    "ordinary signs are not escaped",
    "<p>snake_case, a < b & c, C:\\dir, 1.5 - 2",
    "snake_case, a < b & c, C:\\dir, 1.5 - 2",
  ],
  ["emphasis inside emphasis", "<b>a <i>b</i> c <a href=/d>d</a></b>", "**a** ***b*** **c [d](https://site.test/d)**"],
  ["one break is a line, and two a paragraph", "a<br>b<br><br>c", "a  \nb\n\nc"],
  ["control characters and soft hyphens go", "<p>a\x1b[1mb&shy;c<pre>d\x1be</pre>", "a\\[1mbc\n\n```\nde\n```"],
  ["a power keeps a sign", "10<sup>6</sup> on the 1<sup>st</sup>", "10^6 on the 1st"],
  [
    "any exponent",
    "10<sup>1.5</sup>, 2<sup>n+1</sup>, e<sup>ix</sup>, 2<sup>2<sup>n</sup></sup>",
    "10^1.5, 2^(n+1), e^ix, 2^(2^n)",
  ],
  ["an index", "101<sub>2</sub>, log<sub>2</sub>8, x<sub>i,j</sub>", "101_2, log_2 8, x\\_(i,j)"],
  [
    "what needs no sign",
    "H<sub>2</sub>O, Na<sup>+</sup>, Tea<sup>TM</sup>, 3<sup>1</sup>/<sub>2</sub>",
    "H2O, Na+, TeaTM, 3 1/2",
  ],
  ["a power in code", "<pre>10<sup>n-1</sup></pre>", "```\n10^(n-1)\n```"],
  [
    "a bare address",
    "See https://a.test/x_y, or https://a.test/~me.",
    "See https://a.test/x_y, or <https://a.test/~me>.",
  ],
  [
    "lines that a style keeps",
    '<div style="white-space: pre-wrap">a\n<b>b</b>\n\nc <span style="white-space:normal">d\ne</span></div>f\ng',
    "a  \n**b**\n\nc d e\n\nf g",
  ],
  ["lines that a class keeps", '<p class="whitespace-pre-line">a\n    b', "a  \nb"],
  ["indents that a style keeps", '<div style="white-space: pre-wrap">if a:\n    b</div>', "```\nif a:\n    b\n```"],
  [
    "a frame's own text",
    `a<iframe srcdoc="<title>T</title><p>b <a href=c>c</a><script>d</script>">e</iframe>`,
    "a\n\nb [c](https://site.test/docs/c)",
  ],
  ["a hidden frame", 'a<iframe hidden srcdoc="b"></iframe>', "a"],
  ["words that only a style keeps apart", '<span class="a">$20</span><span class="b">In stock</span>', "$20 In stock"],
  [
    "the parts of one word",
    '<span class="a">Mon</span><span class="b">day</span> <b>Java</b><b>Script</b>',
    "Monday **JavaScript**",
  ],
  ["a heading is one line", "<h2><b>One</b><br>two <div>three</div></h2>", "## One two three"],
  [
    "a link to a script is its words",
    '<a href="javascript:go()">Go</a> <a href="mailto:a@b.test">Mail</a>',
    "Go [Mail](mailto:a@b.test)",
  ],
  [
    "a link around a card",
    '<a href="/k"><div><h3>Kettle</h3><p>Boils</p></div></a>',
    "### [Kettle](https://site.test/k)\n\nBoils",
  ],
  ["a signature is code", '<dt class="sig"><span>bake</span>(<em>*args</em>)</dt>', "`bake(*args)`"],
  ["a note's title", '<p class="admonition-title">Note<p>Hot', "**Note**\n\nHot"],
  ["TeX in a line", '<p>So <span class="math">\\(a_1 * b\\)</span>', "So `a_1 * b`"],
  ["TeX alone", '<div class="arithmatex">\\[x^2\\]</div>', "```math\nx^2\n```"],
  ["MathML", '<math><mi>x</mi><annotation encoding="application/x-tex">\\chi</annotation></math>', "`\\chi`"],
]);

cases("lists", [
  ["numbers", '<ol start="9"><li>a<li>b<ul><li>c</ul><li value="20">d</ol>', "9. a\n10. b\n    - c\n\n20) d"],
  [
    "a reversed list",
    "<ol reversed><li>c<li><p>b<li><pre>a</pre></ol>",
    "- 3\\. c\n- 2\\. b\n- 1\\.\n\n  ```\n  a\n  ```",
  ],
  ["one list after another", "<ol><li>a<li>b</ol><ol><li>c</ol><ol start=2><li>d</ol>", "1. a\n2. b\n\n1) c\n\n2) d"],
  [
    "letters and numerals",
    "<ol type=a start=26><li>a<li>b</ol><ol type=I start=14><li>c</ol>",
    "- z. a\n- aa. b\n\n- XIV. c",
  ],
  ["an empty first item", "<ul><li>a<ol><li><li>b</ol></ul>", "- a\n\n  2. b"],
  ["a list directly in a list", "<ul><li>a</li> <ul><li>b</li></ul></ul>", "- a\n  - b"],
  [
    "tasks",
    '<ul><li><label><input type="checkbox" checked></label> a<li><input type="checkbox">b</ul>',
    "- [x] a\n- [ ] b",
  ],
]);

cases("code", [
  ["lines as elements", "<pre><div>a</div><div></div><div>  b</div></pre>", "```\na\n\n  b\n```"],
  [
    "lines that end twice",
    '<pre><span class="token-line">a<br></span><span class="line"> b</span>\n<span class="line">c</span></pre>',
    "```\na\n b\nc\n```",
  ],
  ["no-break spaces", "<pre>a<br>&nbsp;&nbsp;b</pre>", "```\na\n  b\n```"],
  ["a fence inside", "<pre>```\na\n```</pre>", "````\n```\na\n```\n````"],
  ...[
    '<pre><code class="language-ruby">',
    '<pre data-language="ruby">',
    '<pre class="brush: ruby; gutter: false">',
    '<pre><code class="hljs ruby">',
    '<pre class="sourceCode ruby">',
    '<figure class="highlight ruby"><pre>',
    '<div class="highlight-ruby notranslate"><div class="highlight"><pre>',
  ].map((start) => [`the language in ${start}`, `${start}a`, "```ruby\na\n```"]),
  ["no language from the page's frame", '<body class="lang-en"><div class="highlight-default"><pre>a', "```\na\n```"],
]);

cases("tables", [
  [
    "spans",
    '<table><tr><th>A<th colspan="2">B<tr><td rowspan="2">1<td>2<td>3<tr><td>4<td>5<tr><td colspan="2">6<td>7</table>',
    "| A | B |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |\n| 6 |  | 7 |",
  ],
  [
    "a span ends with its group",
    '<table><thead><tr><th rowspan="9">A<th>B<tbody><tr><td>1<td>2</table>',
    "| A | B |\n| --- | --- |\n| 1 | 2 |",
  ],
  [
    "a foot that comes early, and a head that comes late",
    "<table><tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td>1<td>2</tbody><thead><tr><th>A<th>B</table>",
    "| A | B |\n| --- | --- |\n| 1 | 2 |\n| Sum | 3 |",
  ],
  ["no header", "<table><tr><th>a<td>1<tr><th>b<td>2</table>", "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |"],
  [
    "a bold first row",
    "<table><tr><td><b>a</b><td><b>b</b><tr><td>1<td>2</table>",
    "| **a** | **b** |\n| --- | --- |\n| 1 | 2 |",
  ],
  [
    "a caption, and blocks in a cell",
    "<table><caption>Sizes</caption><tr><th>A<th>B<tr><td><p>1<p>2<td><pre>x | y</pre></table>",
    "Sizes\n\n| A | B |\n| --- | --- |\n| 1<br>2 | `x \\| y` |",
  ],
  [
    "lines of code in a cell",
    "<table><tr><th>A<th>B<tr><td>1<td><pre>x\n y</pre></table>",
    "A\n\nB\n\n1\n\n```\nx\n y\n```",
  ],
  ["layout by role", '<table role="presentation"><tr><td>a<td>b<tr><td>c<td>d</table>', "a\n\nb\n\nc\n\nd"],
  ["layout with a heading", "<table><tr><td>a<td><h1>b</h1><tr><td>c<td>d</table>", "a\n\n# b\n\nc\n\nd"],
  [
    "layout with the text in one cell",
    `<table><tr><td>a<td><p>${"b".repeat(60)}<p>c<tr><td>d</table>`,
    `a\n\n${"b".repeat(60)}\n\nc\n\nd`,
  ],
  [
    "data inside layout",
    "<table><tr><td>a<td><table><tr><th>A<th>B<tr><td>1<td>2</table><tr><td>b</table>",
    "a\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\nb",
  ],
]);

cases("images", [
  ...[
    '<img src="/blur.jpg" data-src="/real.jpg">',
    '<img src="/img/grey-placeholder.png" data-lazyload="/real.jpg">',
    '<img src="data:," srcset="/small.jpg 400w, /real.jpg 800w">',
    '<img src="/real.jpg" data-zoom-src="/huge.jpg">',
    '<picture><source data-srcset="/real.jpg"><img></picture>',
    '<img src="/loading.gif"><noscript><img src="/real.jpg"></noscript>',
    '<img data-src="/real.jpg"><noscript><img src="/real.jpg"></noscript>',
    '<img src="/real.jpg"><img src="/count" width="1" height="1"><img src="data:image/png;base64,AA">',
  ].map((html) => [html, html, "![](https://site.test/real.jpg)"]),
  [
    "a linked image",
    '<a href="/a"><img src="b.png" alt="[B]"></a>',
    "[![\\[B\\]](https://site.test/docs/b.png)](https://site.test/a)",
  ],
]);
