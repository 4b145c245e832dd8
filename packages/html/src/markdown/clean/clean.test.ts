import { toMarkdown } from "../../markdown.ts";

const markdownOf = (html) => toMarkdown({ url: "https://site.test/docs/page", body: `<main>${html}</main>` });

test.each(
  Object.entries({
    "Pygments in a table": '<table><tr><td class="linenos"><pre>1\n2</pre><td class="code"><pre>a\n  7</pre></table>',
    "Pygments inline": '<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>  7</pre>',
    "Chroma without classes":
      '<pre><span style="user-select:none">1</span>a\n<span style="user-select:none">2</span>  7</pre>',
    Rouge:
      '<pre><code><table><tr><td class="rouge-gutter"><pre>1\n2\n</pre><td><pre>a\n  7\n</pre></table></code></pre>',
    "a row for each line":
      '<table><tr><td class="blob-num"><td class="blob-code">a<tr><td class="blob-num"><td class="blob-code">  7</table>',
    VitePress:
      '<div class="line-numbers-mode"><button class="copy"></button><span class="lang">txt</span><pre>a\n  7</pre><div class="line-numbers-wrapper">1<br>2</div></div>',
    "a table with no classes": "<table><tr><td><pre>1\n2</pre><td><pre>a\n  7</pre></table>",
    buttons:
      '<div><div role="button">Copy code</div><pre><button aria-expanded="false">Wrap</button><a class="btn-copy">Copy</a>a\n  7</pre></div>',
    "a styled box": '<div style="white-space: pre">a\n  7</div>',
    "a word called copy": '<pre><span class="copy">a</span>\n  <span class="comment">7</span></pre>',
  }),
)("only the code is left of %s", (_, html) => expect(markdownOf(html)).toBe("```\na\n  7\n```"));

test("numbers that are no line numbers stay", () => {
  expect(markdownOf('<div class="line-numbers-mode"><pre class="line-numbers"><code>1\n2</code></pre></div>')).toBe(
    "```\n1\n2\n```",
  );
  expect(markdownOf('<div class="row gutter-sm">12.50</div>')).toBe("12.50");
});

test.each([
  '<h2>Tea<a class="headerlink" href="#tea">¶</a></h2>',
  '<h2><a href="#tea">#</a> Tea</h2>',
  '<h2><a href="#tea">Tea</a></h2>',
  '<h2>Tea <a href="#tea">Permalink</a></h2>',
  '<h2>Tea<span aria-hidden="true">§</span></h2>',
  '<h2>Tea</h2><a href="#tea">🔗</a>',
  '<h2>Tea<span class="mw-editsection">[<a href="/w">bearbeiten</a>]</span></h2>',
  '<h2>Tea [<a href="/w?action=edit">modifier</a>]</h2>',
  '<h2>Tea</h2><a href="https://host.test/a/b/edit/main/tea.md">Improve it</a>',
])("only the heading is left of %s", (html) => expect(markdownOf(html)).toBe("## Tea"));

test("a heading keeps its own signs and links", () => {
  expect(markdownOf('<h2>C# and <a href="/f">F#</a></h2>')).toBe("## C# and [F#](https://site.test/f)");
});

test.each(
  Object.entries({
    roles:
      '<div role="tablist"><button role="tab">A</button><button role="tab">B</button></div><div role="tabpanel">one</div><div role="tabpanel" hidden>two</div>',
    "MkDocs Material":
      '<div class="tabbed-labels"><label>A</label><label>B</label></div><div><div>one</div><div>two</div></div>',
    Bootstrap:
      '<ul class="nav nav-tabs"><li><a href="#a">A</a><li><a href="#b">B</a></ul><div><div class="tab-pane">one</div><div class="tab-pane d-none">two</div></div>',
  }),
)("each tab's label goes with its panel: %s", (_, html) =>
  expect(markdownOf(html)).toBe("**A**\n\none\n\n**B**\n\ntwo"),
);

test("labels stay apart where their panels cannot be told", () => {
  expect(markdownOf('<nav><div role="tablist"><button>A</button><button>B</button></div></nav><p>one')).toBe(
    "**A**\n\n**B**\n\none",
  );
});

test.each([
  "<details><summary>Why?</summary>So.</details>",
  '<button aria-controls="a">Why?</button><hr hidden><div id="a" hidden>So.</div>',
  '<button>Why?</button><div style="display: none">So.</div>',
  '<p>Why?</p><div hidden="until-found">So.</div>',
  '<div class="accordion"><p>Why?</p><p class="hidden">So.</p></div>',
  '<p>Why?</p><p class="hidden md:block">So.</p>',
])("what a reader can open or may see is kept: %s", (html) => expect(markdownOf(html)).toBe("Why?\n\nSo."));

test.each([
  "<p hidden>No</p>",
  '<p style="color: red; display:none">No</p>',
  '<span class="sr-only">No</span>',
  "<dialog>No</dialog>",
  "<noscript>No</noscript>",
  "<template>No</template>",
  "<button>No</button>",
  '<i class="material-icons">no</i>',
  "<svg><title>No</title></svg><select><option>No</select>",
])("what no reader sees is left out: %s", (html) => expect(markdownOf(`<p>Yes</p>${html}`)).toBe("Yes"));

test("streamed content takes the place of its stand-in", () => {
  const body = `<main><h1>Kettle</h1><!--$?--><template id="B:0"></template><!--$--><p>Loading</p><!--/$-->…<!--/$--><p>Last</p></main>
    <div hidden id="S:0"><p>First</p><template id="P:1"></template></div><div hidden id="S:1"><p>Second</p></div>`;
  expect(toMarkdown({ body })).toBe("# Kettle\n\nFirst\n\nSecond\n\nLast");
});

test("a page that hides itself until a script runs is kept", () => {
  expect(toMarkdown({ body: "<main>Wait</main><div hidden><h1>Kettle</h1><p>Boils.</p></div>" })).toContain(
    "# Kettle\n\nBoils.",
  );
});

describe("a code sample in several forms", () => {
  const BOTH = "```\nnpm add\n```\n\n```\nyarn add\n```";

  test.each([
    '<div><button>npm</button><button>yarn</button><pre>npm add</pre><pre style="display:none">yarn add</pre></div>',
    '<div><div><pre>npm add</pre></div><div class="hidden"><pre>yarn add</pre></div></div>',
    "<pre><code>npm add</code><code hidden>yarn add</code></pre>",
    '<pre><input type="checkbox"><code class="language-none a">npm add</code><code class="language-none b">yarn add</code></pre>',
  ])("keeps each: %s", (html) => expect(markdownOf(html)).toBe(BOTH));

  test("loses a hidden copy of the same code", () => {
    const html = '<pre><span class="linenos">1</span>npm add</pre><pre hidden>npm add</pre><pre hidden>yarn add</pre>';
    expect(markdownOf(html)).toBe(BOTH);
  });
});
