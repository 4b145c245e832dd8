import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { keep, typed } from "../../../../test/archives.ts";
import { html, redirectTo, scratch, serve } from "../../../../test/support.ts";

const read = (folder, file) => readFileSync(join(folder, file), "latin1");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith(".") && statSync(join(folder, name)).isFile())
    .sort();
const hrefsIn = (folder, file) =>
  Array.from(read(folder, file).matchAll(/href="(.*?)"/g), ([, href]) => decodeURI(href));
const png = (body = "png") => typed("image/png", body);

test("references to what was saved become relative, the rest absolute, and nothing else changes", async () => {
  const cdn = await serve({ "/font?v=1": typed("font/woff2", "font"), "/embed": html("Embed") });
  const page = (
    ...to
  ) => `<!DOCTYPE html>\r\n<BASE HREF=${to[0]}><p>\xe9t\xe9<a href='${to[1]}'></a><a href="${to[2]}"></a><a href="${to[3]}"></a>
<a href="mailto:a@b.test"></a><link rel=stylesheet href="${to[4]}"><img srcset="${to[5]} 1x, ${to[6]} 2x"><iframe src="${to[7]}"></iframe>
<iframe src="${cdn.origin}/embed"></iframe><form method=post action="${to[8]}"></form><a href="${to[9]}"></a>`;
  const site = await serve({
    "/": redirectTo("/en/start"),
    "/en/start": typed(
      "text/html; charset=windows-1252",
      Buffer.from(
        page("/", "old#a", "list?q=\xe9&amp;p=2", "gone", "s.php", "i", "none.png", "frame", "old", "#top"),
        "latin1",
      ),
    ),
    "/old": redirectTo("/New#b"),
    "/New": html("New"),
    "/list?q=%E9&p=2": html("List"),
    "/s.php": typed("text/css", '@import "css/more.css";'),
    "/css/more.css": typed("text/css", `@font-face { src: url(${cdn.origin}/font?v=1#f), url('../none.woff') }`),
    "/i": png(),
    "/frame": '<img src="/in-frame.png">',
    "/in-frame.png": png(),
  });
  const [mirror, { origin }] = [scratch(), site];
  await keep(origin, { mirror, deny: /frame/ });
  const font = `127.0.0.1_${new URL(cdn.origin).port}/font_v=1.woff2`;
  expect(filesIn(mirror)).toEqual([
    font,
    "New.html",
    "css/more.css",
    "en/start.html",
    "frame.html",
    "i.png",
    "in-frame.png",
    "index.html",
    "list_q=__p=2.html",
    "s.css",
  ]);
  expect(read(mirror, "en/start.html")).toBe(
    page(
      "start.html",
      "../New.html#b",
      "../list_q=__p=2.html",
      `${origin}/gone`,
      "../s.css",
      "../i.png",
      `${origin}/none.png`,
      "../frame.html",
      `${origin}/old`,
      "start.html#top",
    ),
  );
  expect(read(mirror, "css/more.css")).toBe(`@font-face { src: url(../${font}#f), url('${origin}/none.woff') }`);
  expect([read(mirror, "index.html"), readdirSync(mirror).filter((name) => name.startsWith("."))]).toEqual([
    expect.stringContaining("url=en/start.html"),
    [".crawl-mirror"],
  ]);
});

test("paths are distinct, stay inside the folder, and spare what is there", async () => {
  const paths = [
    "/a",
    "/A",
    "/a.html",
    "/a.html/b",
    "/%2e%2e%2f%2e%2e%2fout",
    "/con",
    "/link/page",
    "/mine",
    `/${"x".repeat(400)}`,
  ];
  const site = await serve({
    "/": html("/", ...paths, "/index.html"),
    "/robots.txt": "",
    "*": ({ url }) => (url === "/index.html" ? site.routes["/"] : html(url)),
  });
  const [mirror, outside] = [scratch("copy"), scratch()];
  mkdirSync(mirror);
  symlinkSync(outside, join(mirror, "link"));
  writeFileSync(join(mirror, "mine.html"), "Mine");
  for (const _ of [1, 2]) await keep(site.origin, { mirror });
  const targets = hrefsIn(mirror, "index.html");
  expect(targets.map((file) => /<h1>(.*?)</.exec(read(mirror, file))[1])).toEqual([...paths, "/"]);
  expect(new Set(targets.map((file) => file.toLowerCase())).size).toBe(paths.length + 1);
  expect([filesIn(mirror).length, read(mirror, "mine.html"), readdirSync(outside)]).toEqual([
    paths.length + 2,
    "Mine",
    [],
  ]);
});

test("an incremental run keeps the copy current, in unchanged pages' links too", async () => {
  const tagged =
    (body) =>
    ({ headers }) =>
      headers["if-none-match"] ? { status: 304 } : { headers: { etag: '"a"' }, body };
  const site = await serve({
    "/": tagged(`${html("Home", "/soon", "/old/page", "/news", "/steady")}<img src="/logo.png">`),
    "/old/page": `${html("Old")}<img src="/old.png">`,
    "/news": html("Monday", "/unlinked"),
    "/unlinked": html("Unlinked"),
    "/steady": tagged(html("Steady")),
    "/logo.png": png("first"),
    "/old.png": png(),
  });
  const mirror = scratch();
  const night = () => keep(site.origin, { mirror, stateDir: join(mirror, ".state"), incremental: true });
  await night();
  delete site.routes["/old/page"];
  Object.assign(site.routes, { "/soon": html("Soon"), "/news": html("Tuesday"), "/logo.png": png("second") });
  rmSync(join(mirror, "steady.html"));
  await night();
  expect(filesIn(mirror)).toEqual(["index.html", "logo.png", "news.html", "soon.html", "steady.html"]);
  expect(hrefsIn(mirror, "index.html")).toEqual(["soon.html", `${site.origin}/old/page`, "news.html", "steady.html"]);
  expect([read(mirror, "news.html"), read(mirror, "logo.png"), existsSync(join(mirror, "old"))]).toEqual([
    html("Tuesday"),
    "second",
    false,
  ]);
  for (const name of readdirSync(mirror)) if (name !== ".state") rmSync(join(mirror, name), { recursive: true });
  await night();
  expect(filesIn(mirror)).toHaveLength(5);
});

test("a copy that is made in two runs, or from an archive, is the same", async () => {
  const site = await serve({
    "/": html("Home", "/a", "/b"),
    "/a": `${html("A", "/b")}<img src="/i.png">`,
    "/b": html("B", "/"),
    "/i.png": png(),
  });
  const [direct, resumed, replayed, warc, stateDir] = [
    scratch(),
    scratch(),
    scratch(),
    scratch("site.warc.gz"),
    scratch(),
  ];
  await keep(site.origin, { mirror: direct, warc });
  await keep(site.origin, { mirror: resumed, stateDir, maxPages: 1 });
  expect(read(resumed, "index.html")).toContain(`${site.origin}/a`);
  await keep(site.origin, { mirror: resumed, stateDir });
  await keep(undefined, { mirror: replayed, replay: warc });
  const contents = (folder) => filesIn(folder).map((file) => [file, read(folder, file)]);
  expect([filesIn(direct).length, contents(resumed), contents(replayed)]).toEqual([
    4,
    contents(direct),
    contents(direct),
  ]);
});

test("assets obey robots.txt and their size limit, and endless imports end", async () => {
  const site = await serve({
    "/robots.txt": typed("text/plain", "User-agent: *\nDisallow: /private"),
    "/": '<img src="/private.png"><img src="/large.png"><img src="/page.png"><link rel=stylesheet href="/a/s.css">',
    "/large.png": png("x".repeat(2000)),
    "/page.png": html("Sign in"),
    "*": typed("text/css", '@import "a/s.css";'),
  });
  const mirror = scratch();
  const { stats, warnings } = await keep(site.origin, { mirror, assets: { maxBytes: 1000 } });
  expect([stats.skipped, stats.failures]).toEqual([{ robots: 1, trap: 1 }, { CRAWL_TOO_LARGE: 1 }]);
  expect([filesIn(mirror).filter((file) => file.endsWith(".png")), warnings.join()]).toEqual([
    [],
    expect.stringContaining("a web page in place of the image"),
  ]);
});

test("a stored copy of format 1 is added to, and an edited manifest cannot lead outside", async () => {
  const [site, mirror] = [await serve({ "/": html("Other", "http://site.test/guide") }), scratch()];
  cpSync("test/fixtures/mirror-1", mirror, { recursive: true });
  await keep(site.origin, { mirror });
  expect(hrefsIn(mirror, `127.0.0.1_${new URL(site.origin).port}/index.html`)).toEqual(["../guide.html"]);
  writeFileSync(
    join(mirror, ".crawl-mirror"),
    read(mirror, ".crawl-mirror").replace('"guide.html"', '"../guide.html"'),
  );
  await expect(keep(site.origin, { mirror })).rejects.toThrow(/damaged at line/);
});
