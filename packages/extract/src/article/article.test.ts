import { extractArticle } from "./article.ts";

const TEXT =
  "<p>Soft water brings out the sweetness of a green tea, and hard water flattens it within a minute, whatever the leaf or the pot may be.</p>".repeat(
    4,
  );
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const read = (main, head = "", path = "/water-matters/") =>
  extractArticle({
    url: `https://blog.example${path}`,
    body: `<html lang="en_gb"><title>Water matters | Leaf Notes</title>${head}<header id="masthead"><h1 class="site-title"><a href="/">Leaf Notes</a></h1></header><main>${main}</main>
      <aside><h2>Recent posts</h2><a href="/old">An old post</a> <time datetime="2019-01-01">1 January 2019</time></aside><footer>Theme by Some Studio, 2 May 2018</footer>`,
  });

/** A post's heading and byline, in the shape that common blog software gives them. */
const BLOGS = {
  "a classic WordPress theme": (title) =>
    `<header class="entry-header">${title("entry-title")}<div class="entry-meta"><span class="posted-on">Posted on <time class="entry-date published" datetime="2026-03-05">March 5, 2026</time><time class="updated" datetime="2026-04-01">April 1, 2026</time></span><span class="byline"> by <span class="author vcard"><a href="/author/ada/">Ada Marsh</a></span></span></div></header>`,
  "a WordPress block theme": (title) =>
    `${title("wp-block-post-title")}<div class="wp-block-group"><div class="wp-block-post-date"><time datetime="2026-03-05">Mar 5, 2026</time></div><p>—</p><p>by</p><div class="wp-block-post-author-name"><a href="/author/ada/">Ada Marsh</a></div></div>`,
  Ghost: (title) =>
    `<header class="article-header"><span class="post-card-primary-tag"><a href="/tag/tea/">Tea</a></span>${title("article-title")}<div class="article-byline"><h4 class="author-name"><a href="/author/ada/">Ada Marsh</a></h4><div class="byline-meta-content"><time class="byline-meta-date" datetime="2026-03-05">Mar 5, 2026</time><span class="byline-reading-time">• 2 min read</span></div></div></header>`,
  "Hugo's PaperMod": (title) =>
    `<header class="post-header">${title("post-title")}<div class="post-meta"><span title="2026-03-05 00:00:00 +0000 UTC">March 5, 2026</span>&nbsp;·&nbsp;2 min&nbsp;·&nbsp;Ada Marsh</div></header><meta name="author" content="Ada Marsh">`,
  "Jekyll's Minima": (title) =>
    `<header class="post-header">${title("post-title p-name")}<p class="post-meta"><time class="dt-published" datetime="2026-03-05">Mar 5, 2026</time> • <span itemprop="author"><span class="p-author h-card">Ada Marsh</span></span></p></header>`,
  Drupal: (title) =>
    `${title("page-title")}<footer class="node__meta"><span>Submitted by <span class="field--name-uid"><a href="/user/2">Ada Marsh</a></span> on <span class="field--name-created">5 March 2026</span></span></footer>`,
};

describe.each(Object.entries(BLOGS))("a page like those of %s", (_, heading) => {
  test("gives its post", () => {
    const comment = `<div id="comments"><b class="comment-author">Tom Reed</b> <time datetime="2026-05-09">May 9, 2026</time></div>`;
    const title = (name) => `<h1 class="${name}">Water matters</h1>`;
    expect(read(`<article>${heading(title)}${TEXT}</article>${comment}`)).toMatchObject({
      title: "Water matters",
      authors: ["Ada Marsh"],
      published: "2026-03-05",
      language: "en-GB",
      markdown: expect.stringContaining("Soft water"),
    });
  });

  test("gives nothing for a list of posts", () => {
    const title = (n) => (name) => `<h2 class="${name}"><a href="/${n}">Post number ${n}</a></h2>`;
    const teasers = [1, 2, 3].map((n) => `<article>${heading(title(n))}${TEXT}</article>`).join("");
    expect([read(teasers, "", "/"), read(`<h1>Tag: Tea</h1>${teasers}`, "", "/tag/tea/")]).toEqual([
      undefined,
      undefined,
    ]);
  });
});

test("structured data gives the authors, the dates and the picture", () => {
  const graph = [
    {
      "@type": "BlogPosting",
      headline: "Water matters",
      author: [{ "@id": "#ada" }, { name: "Marsh, Tom" }],
      datePublished: "2026-03-05T10:00:00+01:00",
      dateModified: "2026-04-01",
      image: { url: "/water.jpg" },
    },
    { "@type": "Person", "@id": "#ada", name: "Ada Marsh" },
  ];
  expect(read(TEXT, jsonLd({ "@graph": graph }))).toMatchObject({
    title: "Water matters",
    authors: ["Ada Marsh", "Tom Marsh"],
    published: "2026-03-05T09:00:00.000Z",
    modified: "2026-04-01",
    image: "https://blog.example/water.jpg",
  });
});

test.each([
  ["By Ada Marsh and Tom Reed | 5 March 2026", ["Ada Marsh", "Tom Reed"]],
  ["Von Ada Marsh, Redakteurin, 05.03.2026", ["Ada Marsh"]],
  ["Publié par Ada de Marsh le 5 mars 2026", ["Ada de Marsh"]],
])("the byline %s", (byline, authors) => {
  expect(read(`<h1>Water matters</h1><p>${byline}</p>${TEXT}`)).toMatchObject({ authors, published: "2026-03-05" });
});

test.each([
  "<p>05-Mar-2026</p>",
  "<p>2026 March 5</p>",
  "<p>٢٠٢٦-٠٣-٠٥</p>",
  '<p class="date" title="March 5, 2026">2 days ago</p>',
  '<p class="post-time" data-timestamp="1772712000">2 days ago</p>',
  '<p itemprop="datePublished" content="2026-03-05">Thursday</p>',
])("the date in %s", (markup) => {
  expect(read(`<h1>Water matters</h1>${markup}${TEXT}`)?.published.slice(0, 10)).toBe("2026-03-05");
});

test("a late hour stays on the day that readers see", () => {
  const head = '<meta property="article:published_time" content="2026-03-05T22:30:00-05:00">';
  expect(read(TEXT, head)?.published).toBe("2026-03-05T22:30:00-05:00");
});

test("the names and dates around an article are not taken for its own", () => {
  expect(read(`<h1>Water matters</h1>${TEXT}`)).toMatchObject({
    authors: [],
    published: null,
    modified: null,
    image: null,
  });
});

test("a list that opens with its newest post in full gives nothing", () => {
  const post = (n) => `<article><header><h1><a href="/${n}">Post number ${n}</a></h1></header>${TEXT}</article>`;
  const body = `<title>Leaf Notes</title><body><h1>Leaf Notes</h1><aside>${post(0)}</aside>${[1, 2, 3].map(post).join("")}`;
  expect(extractArticle({ url: "https://blog.example/", body })).toBeUndefined();
});

test("teasers under an article do not make it a list", () => {
  const teasers = [1, 2, 3].map((n) => `<div><h3><a href="/${n}">Post number ${n}</a></h3>${TEXT}</div>`).join("");
  expect(read(`<h1>Water matters</h1>${TEXT}${teasers}`)?.title).toBe("Water matters");
});
