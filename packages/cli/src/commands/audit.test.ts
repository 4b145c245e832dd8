import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { folderOf, killing, links, sound, typed } from "../../../../test/audit.ts";
import { BIN, crawl, node } from "../../../../test/command.ts";
import { describeWith } from "../../../../test/programs.ts";
import { pathsOf, readLines, redirectTo, scratch, serve, sitemapOf, times } from "../../../../test/support.ts";

const read = (path) => readFileSync(path, "utf8");

test("through kills, the findings, pages and links are those of an unbroken run", async () => {
  const routes = {
    "/": sound("Home", links("/p0", "/p1")),
    "/robots.txt": "Sitemap: /map.xml",
    "/map.xml": sitemapOf(...times(40, (n) => `/p${n * 3}`)),
  };
  for (let n = 0; n < 110; n++) {
    const body = `${links(`/p${2 * n + 1}#x`, `/old${2 * n + 2}#y`, `/p${(n * 7) % 100}`)}<img src="/${n % 50}.png">`;
    routes[`/p${n}`] = sound(`Page ${n % 90}`, body, `<link rel="stylesheet" href="/${n % 9}.css">`);
    routes[`/old${n}`] = redirectTo(`/p${n}`);
    if (n % 2) routes[`/${n}.png`] = typed("image/png");
    routes[`/${n}.css`] = typed("text/css", `p { background: url(${60 + n}.png) }`);
  }
  const [killed, whole, before] = [scratch(), scratch(), scratch("before.txt")];
  writeFileSync(before, times(60, (n) => `https://old.test/old${2 * n + 1}\n`).join(""));
  const args = (origin, dir) => [
    "audit",
    origin,
    "-o",
    `${dir}/findings.jsonl`,
    "--pages",
    `${dir}/pages.csv`,
    "--links",
    `${dir}/links.csv`,
    "--before",
    before,
  ];
  const { site, code, kills } = await killing(routes, (origin) => [
    ...args(origin, killed),
    "--state",
    `${killed}/state`,
  ]);
  await crawl(...args(site.origin, whole));
  expect([code, kills > 2, readLines(`${whole}/findings.jsonl`).length > 300]).toEqual([3, true, true]);
  for (const name of ["findings.jsonl", "pages.csv", "links.csv"])
    expect(read(`${killed}/${name}`)).toBe(read(`${whole}/${name}`));
}, 120_000);

test("an audit that goes on under a higher limit concludes afresh", async () => {
  const site = await serve({
    "/": sound("Home", `${links("/a")}<img alt="" src="/i.png">`),
    "/a": sound("A", '<img alt="" src="/i.png">'),
  });
  const out = scratch("findings.jsonl");
  const run = (...flags) => crawl("audit", site.origin, "-o", out, "--state", `${out}.state`, ...flags);
  const first = await run("--max-pages", 1);
  expect([first.code, first.stderr]).toEqual([3, expect.stringContaining("the crawl stopped at max-pages")]);
  expect([(await run()).code, readLines(out).map(({ count }) => count)]).toEqual([3, [2]]);
});

test.each(["jsonl", "json", "csv", "tsv", "jsonl.gz"])(
  "findings in .%s are a baseline, even when there are none",
  async (type) => {
    const site = await serve({ "/": sound("Home") });
    const known = scratch(`known.${type}`);
    const code = async (...flags) => (await crawl("audit", site.origin, "-o", known, ...flags)).code;
    expect(await code()).toBe(0);
    site.routes["/"] = sound("Home", links("/a,b;c"));
    expect([await code("--baseline", known), await code("--baseline", known)]).toEqual([3, 0]);
  },
  60_000,
);

test("the log lists what the baseline lacks, and a limit is no plain pass", async () => {
  const site = await serve({ "/": sound("Home", links("/a", "/old", "/fresh")), "/a": sound("A") });
  const known = scratch("known.csv");
  writeFileSync(known, `Known faults\nrule,url\nbroken-link,${site.origin}/old\n`);
  const { stderr } = await crawl("audit", site.origin, "--baseline", known);
  expect(stderr.match(/^New .*/gm)).toEqual([
    `New error: broken-link ${site.origin}/fresh on ${site.origin}/: HTTP 404 Not Found`,
  ]);
  const cut = await crawl("audit", site.origin, "--max-pages", 1);
  expect([cut.code, cut.stderr]).toEqual([0, expect.stringMatching(/^Incomplete: 0 errors.* max-pages$/m)]);
});

test("a folder gives a sitemap, and --ignore takes a pattern", async () => {
  const dir = folderOf({
    "index.html": sound("Home", links("a/", "a/index.html", "gone?a=1", "lost")),
    "a/index.html": sound("A"),
    "404.html": sound("Oh"),
  });
  const maps = scratch("maps");
  const run = await crawl(
    "audit",
    dir,
    "--base-url",
    "site.test",
    "--no-external",
    "--write-sitemap",
    maps,
    "--ignore",
    "broken-link=a=1$",
  );
  expect([run.code, pathsOf(run.items)]).toEqual([3, ["/lost"]]);
  expect(
    read(`${maps}/sitemap.xml`)
      .match(/(?<=<loc>)[^<]*/g)
      .sort(),
  ).toEqual(["https://site.test/", "https://site.test/a/"]);
});

test("on a terminal it prints a summary, in which crawled text cannot steer the terminal", async () => {
  const site = await serve({ "/": sound("Home", '<a href="/gone">Sale\x1b[2J</a><h1></h1>') });
  const asTerminal = "data:text/javascript,process.stdout.isTTY = true";
  const { code, stdout } = await node(["--import", asTerminal, BIN, "audit", site.origin]);
  expect([code, stdout.includes("\x1b")]).toEqual([3, false]);
  expect(stdout).toMatch(
    /h1-multiple: 1 warning.*broken-link: 1 error.*\/gone\n.*404.*as "Sale.*Failed: 1 error, 1 warning/s,
  );
});

test("a site that cannot be read exits 1, and leaves no findings that would pass for a clean bill", async () => {
  const site = await serve({});
  const out = scratch("findings.csv");
  expect([(await crawl("audit", site.origin, "-o", out, "--fail-on", "never")).code, existsSync(out)]).toEqual([
    1,
    false,
  ]);
});

test.each([
  [["--incremental", "--state", "x"], "cannot be --incremental"],
  [["--redis", "redis://127.0.0.1:1", "--job", "x"], "cannot use --redis"],
  [["--canonical-only"], "do not apply"],
  [["--ignore", "broken"], 'There is no rule "broken"'],
  [["--baseline", "no-such-file"], "cannot read no-such-file"],
  [["--max-age", "1d"], "Give --state"],
  [["--redirects", "_redirects"], "with --before"],
  [["--pages", "pages.what"], "pages.what"],
  [["--base-url", "https://site.test/"], "--base-url is for a folder"],
])("%j is refused before any request", async (flags, message) => {
  const site = await serve({});
  const { code, stderr } = await crawl("audit", site.origin, ...flags);
  expect([code, stderr, site.hits]).toEqual([2, expect.stringContaining(message), []]);
});

test("a folder's sitemap is not written with made-up addresses", async () => {
  const dir = folderOf({ "index.html": sound("Home") });
  const { code, stderr } = await crawl("audit", dir, "--write-sitemap", dir);
  expect([code, stderr]).toEqual([2, expect.stringContaining("Give --base-url")]);
});

test("a spider file can import the plugin", async () => {
  const site = await serve({ "/": sound("Home", links("/gone")) });
  const file = scratch("spider.ts");
  const imports = 'import { audit } from "@crawl/audit"; import { defineSpider } from "@crawl/spider";';
  writeFileSync(file, `${imports} export default defineSpider({ startUrls: ["${site.origin}"], plugins: [audit()] });`);
  expect(pathsOf((await crawl("run", file)).items)).toEqual(["/gone"]);
});

describeWith("chromium")("with --render", () => {
  const files = {
    "index.html": sound("Home", '<script src="/app.js"></script>'),
    "app.js": `document.body.insertAdjacentHTML("beforeend", '<p id="made">${links("#made", "/gone")}')`,
  };
  test.each(["site", "folder"])(
    "a %s is judged as its scripts leave it",
    async (kind) => {
      const site = await serve(
        kind === "site" ? { "/": files["index.html"], "/app.js": typed("text/javascript", files["app.js"]) } : {},
      );
      const target = kind === "site" ? [site.origin] : [folderOf(files), "--base-url", site.origin];
      expect(pathsOf((await crawl("audit", ...target, "--render", "--no-sandbox")).items)).toEqual(["/gone"]);
      expect(site.hits.length > 0).toBe(kind === "site");
    },
    60_000,
  );
});
