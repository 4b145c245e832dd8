import { toMarkdown } from "../markdown.ts";

function headingsIn(body) {
  const headings = [];
  toMarkdown({ url: "https://site.test/a", body }, { onHeading: (heading) => headings.push(heading) });
  return headings;
}

test.each(
  Object.entries({
    MkDocs: '<h2 id="tea">Tea<a class="headerlink" href="#tea">¶</a></h2>',
    Sphinx: '<section id="tea"><span id="old"></span><h2>Tea<a class="headerlink" href="#tea">¶</a></h2></section>',
    "Sphinx, for a module":
      '<section id="long"><span id="tea"></span><h2>Tea<a class="headerlink" href="#tea">¶</a></h2></section>',
    DocBook:
      '<div id="all"><div class="sect1" id="tea"><div class="titlepage"><div><div><h2>Tea</h2></div></div></div></div></div>',
    "older DocBook": '<div class="section"><h2><a name="tea"></a>Tea</h2></div>',
    MediaWiki: '<h2><span id="T.C3.A9"></span><span class="mw-headline" id="tea">Tea</span></h2>',
    "an anchor before it": '<p>Text</p><p><a name="tea"></a></p>\n<h2>Tea</h2>',
    "a repeated id": '<p id="x">Text</p><section id="tea"><h2 id="x">Tea</h2></section>',
  }),
)("a heading's anchor is found in %s", (_, html) =>
  expect(headingsIn(html)).toEqual([{ text: "Tea", level: 2, anchor: "tea" }]),
);

test.each([
  '<section id="a"><p>Text</p><h2>Tea</h2></section>',
  '<body id="a"><main id="b"><h2>Tea</h2></main>',
  '<h2>Tea<svg id="a"></svg></h2><p id="b">Text',
  `<iframe id="a" srcdoc="<h2 id=b>Tea</h2>"></iframe>`,
])("no id leads to the heading in %s", (html) => expect(headingsIn(html).map(({ anchor }) => anchor)).toEqual([null]));

test("only headings that are written are heard of, by their plain words", () => {
  const body = `<nav><h2>Menu</h2></nav><h1 id="é b">The <code>a*b</code> <a href="/x">rule</a></h1><h2></h2>
    <table><tr><th><h3>Cell</h3><th>B<tr><td>1<td>2</table><ul><li><h4>Item</h4></ul>`;
  expect(headingsIn(`<main>${body}</main>`).slice(-2)).toEqual([
    { text: "The a*b rule", level: 1, anchor: "é b" },
    { text: "Item", level: 4, anchor: null },
  ]);
});
