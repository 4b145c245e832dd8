import { toMarkdown } from "../markdown.ts";

const TEXT = `<p>${"The bridge carried its first cars at noon, after two years of work. ".repeat(8)}</p>`;
const NEWS = '<script type="application/ld+json">{"@type": "NewsArticle"}</script>';
/** An article, since that is the kind of page that loses most. */
const inArticle = (html) =>
  toMarkdown({ url: "https://site.test/a/b", body: `${NEWS}<main><h1>Title</h1>${TEXT}${html}${TEXT}</main>` });

test.each(
  `sectionedit3 kredit-link accredit-section timeshare slideshare market-share share-price antisocial socialism social-security
   unrelated correlated bewerbung inadvertent rooftopbar cookiecutter cookie-recipe modal-verbs uncommented commentator
   scandinavia coronavirus circumnavigate unpopular popularity subscript donatello spread-time product_cat-cookies
   has-material-icons elementor-element-3ad41f0 elementor-element-ad41305 css-1ad2xq sc-bdAdQq iAdXyz
   block-0f8fad5b-ad12-469f-a165-70867728950e`.split(/\s+/),
)("the class %s takes nothing", (name) => expect(inArticle(`<div class="${name}">Kettle</div>`)).toContain("Kettle"));

test.each(
  `editsection mw-editsection edit-link editThisPage share shareBar fbshare sd-sharing social-links socialicons relatedposts
   ad topAd ad-300x250 ad1 advertisement cookiebanner subfooter commentlist mainnavi hauptnavigation subscribe most-popular
   widget_text material-icons`.split(/\s+/),
)("the class %s is still no content", (name) =>
  expect(inArticle(`<div class="${name}"><a href="/x">Kettle</a> it</div>`)).not.toContain("Kettle"),
);

test.each([
  '<div class="table sectionedit3"><table><tr><th>Name<th>Price<tr><td>Kettle<td>12</table></div>',
  '<table><tr><td class="date">Kettle day<td>1<tr><td class="date">Tea day<td>2</table>',
  '<div><p class="body-copy">Kettle, then:</p><pre>boil</pre></div>',
  '<div><p class="microscopy">Kettle</p><pre>boil</pre></div>',
  '<div class="line">boil(); <span class="comment">// Kettle</span></div>',
  '<button class="unavailable" aria-expanded="false">Kettle</button>',
  '<h2>A long way round to <a class="anchorage" href="/ports#k">Kettle</a></h2>',
  '<ul><li class="menu-item">Kettle soup, 4.50<li class="menu-item">Bread and butter, 2.00</ul>',
  '<p>The council met again and voted for the second bridge over the river on <span class="date">Kettle day</span>.',
])("content stays in %s", (html) => expect(inArticle(html)).toContain("Kettle"));

test("a number beside code is no line number for being in a timeline", () => {
  expect(inArticle('<div><span class="timeline-number">1987</span><pre>boil</pre></div>')).toContain("1987");
});
