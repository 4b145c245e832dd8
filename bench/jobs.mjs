// The jobs of compare.mjs. `peers` run the same job, and Crawl must give every result that the first of them gives,
// unless the job is `unlike`: its tools write different things.
import { tmpdir } from "node:os";
import { join } from "node:path";

export const dir = process.env.BENCH_DIR ?? join(tmpdir(), "crawl-bench");
export const out = join(dir, "out.jsonl");

const sitemapOn = (port) => `http://127.0.0.1:${port}/sitemap.xml`;
const [SHOP, LISTS, PYTHON, APP, MIXED] = [8600, 8602, 8603, 8604, 8605].map(sitemapOn);
const DOCS = "http://127.0.0.1:8601/index.html";
const FOLDER = join(dir, "sites/deb/usr/share/doc/postgresql-doc-15/html");

/** Each gives its command, and the exit codes that only mean that it found broken links. */
export const PEERS = {
  scrapy: (job, url) => ({
    command: [join(dir, "scrapy/bin/python"), join(import.meta.dirname, "scrapy_peer.py"), job, url, out],
  }),
  crawlee: (job, url) => ({ command: ["node", join(dir, "crawlee_peer.mjs"), job, url, out] }),
  wget2: (_, url) => ({
    command: [
      "wget2",
      ..."--quiet --recursive --level=99 --delete-after --max-threads=8 --no-proxy -P".split(" "),
      join(dir, "wget2"),
      url,
    ],
    findings: 8,
  }),
  lychee: (_, folder) => ({
    command: [join(dir, "lychee/bin/lychee"), "--offline", "--include-fragments", "--no-progress", folder],
    findings: 2,
  }),
};

function site(url, fields, ...flags) {
  const from = url === DOCS ? "links" : "sitemap";
  return {
    url,
    args: [url, "--from", from, "--per-host", "32", ...fields.flatMap((field) => ["--field", field]), ...flags],
  };
}

const both = ["scrapy", "crawlee"];
const docs = site(DOCS, ["title=title::text"]);

export const JOBS = {
  shop: { ...site(SHOP, ["title=h1::text", "sku=.sku::text", "price=.price::text"]), peers: both },
  reviews: { ...site(SHOP, ["reviews[]=article.review h3::text"]), peers: both },
  spider: {
    url: SHOP,
    args: ["run", join(import.meta.dirname, "reviews.ts"), "--threads", "1"],
    peers: both,
    like: "reviews",
  },
  docs: { ...docs, peers: both },
  sitemaps: { url: LISTS, args: ["sitemap", LISTS], peers: both },
  xpath: { ...site(PYTHON, ["title=//title/text()", "defined[]=//dl/dt[@id]/@id"]), peers: ["scrapy"] },
  markdown: { ...site(PYTHON, [], "--markdown"), peers: ["crawlee"], unlike: true },
  render: { ...site(APP, ["name=h1"], "--render", "--no-sandbox", "--wait-for", "h1"), peers: ["crawlee"] },
  adaptive: { ...site(MIXED, ["name=h1"], "--render-auto", "--no-sandbox"), peers: ["crawlee"] },
  // The same job with every page rendered, which shows what --render-auto saves.
  "adaptive-all": { ...site(MIXED, ["name=h1"], "--render", "--no-sandbox"), peers: ["crawlee"], like: "adaptive" },
  native: { ...docs, peers: ["wget2"], unlike: true },
  audit: {
    url: FOLDER,
    args: ["audit", FOLDER, "--no-external", "--fail-on", "never"],
    peers: ["lychee"],
    unlike: true,
  },
};
