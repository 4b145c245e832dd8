import fc from "fast-check";
import { useChromium } from "../../../../test/chromium.ts";
import { describeWith } from "../../../../test/programs.ts";
import { select } from "../index.ts";

const inBody = (markup) => select({ body: `<body>${markup}` }).css("body");

describeWith("chromium")("beside Chromium", () => {
  const chromium = useChromium();
  const textsInChromium = (samples) =>
    chromium.tab.evaluate(
      (all) =>
        all.map((markup) => {
          document.body.innerHTML = markup;
          // biome-ignore lint/performance/useDomNodeTextContent: it is the oracle
          return document.body.innerText.trim();
        }),
      samples,
    );

  test("the text is the same, to the last line feed", async () => {
    const samples = [
      "a <b> b </b>\n\tc<i>d</i>&nbsp;e",
      "<h3>Open</h3><p>Mon<b>day</b> <br> noon</p><p>x</p>",
      "a<br><br>b<div>c</div><div></div><div><div>d</div></div>e",
      "<ul> <li>a<ul><li>b</ul> <li>c </ul><dl><dt>d<dd>e</dl>",
      "<table><caption>a</caption><tr><th>b <th> c<tr><td><td>d<tr><td>e<td></table>f",
      "a<pre> b\n  <b>c  d</b></pre>e",
      "a<pre>\nb</pre>",
      "a<script>b</script><style>i{}</style><!--c--><template>d</template><noscript>e</noscript>f",
      'a<p hidden>b</p><span style="color:red; DISPLAY: none">c</span><i style="visibility:hidden">d</i>e',
      "a<textarea>b</textarea><video>c</video><svg><title>d</title></svg>e",
    ];
    expect(samples.map((markup) => inBody(markup).innerText())).toEqual(await textsInChromium(samples));
  });

  test("any nesting of elements gives the same words", async () => {
    const tags = "div section blockquote address span b em label script span\thidden div\thidden".split(" ");
    const { content } = fc.letrec((tie) => ({
      content: fc
        .array(fc.oneof({ maxDepth: 4 }, tie("text"), tie("element")), { maxLength: 4 })
        .map((parts) => parts.join("")),
      text: fc.constantFrom("a", "b", " ", "\n", "<br>", "<hr>", "<p>c</p>", "<h2>d</h2>", "<ol><li>e</ol>"),
      element: fc
        .tuple(fc.constantFrom(...tags), tie("content"))
        .map(([tag, inner]) =>
          tag === "script"
            ? "<script>f</script>"
            : tag === "b"
              ? `<table><tr><td>${inner}<td>g</table>`
              : `<${tag}>${inner}</${tag.split("\t")[0]}>`,
        ),
    }));
    const samples = fc.sample(content, { seed: 1, numRuns: 300 });
    const expected = await textsInChromium(samples);
    for (const [index, markup] of samples.entries())
      expect([markup, inBody(markup).innerText().split(/\s+/)]).toEqual([markup, expected[index].split(/\s+/)]);
  });
});

test("text() and ::text keep what innerText() leaves out", () => {
  const body = inBody("a<script>b</script><br>c");
  expect([body.innerText(), body.text(), body.css("::text").getAll()]).toEqual(["a\nc", "abc", ["a", "b", "c"]]);
});

test("an element that no reader sees gives its own text when it is selected", () => {
  const body = inBody('<script>{\n  "a": 1 }</script><p hidden>b<br>c</p>');
  expect(["script", "p", "i"].map((name) => body.css(name).innerText())).toEqual(['{\n  "a": 1 }', "b\nc", undefined]);
});

test("a permalink's sign is left out of a heading, and nowhere else", () => {
  const body = inBody('<h2>Tea<a href="#tea">¶</a></h2><h3><a href="#c">C#</a></h3><p>See <a href="#x">§</a>');
  expect(["h2", "h3", "p"].map((name) => body.css(name).innerText())).toEqual(["Tea", "C#", "See §"]);
});

test("elements may nest 100,000 deep", () => {
  expect(inBody(`${"<div>".repeat(99_999)}a<br>b`).innerText()).toBe("a\nb");
});
