import { writeFileSync } from "node:fs";
import { defineSite } from "@crawl/jobs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { BIN, crawl } from "../../../test/command.ts";
import { pdfOf } from "../../../test/documents.ts";
import {
  html,
  onCleanup,
  recordingLogger,
  redirectTo,
  scratch,
  serve,
  sitemapOf,
  times,
} from "../../../test/support.ts";
import { createMcpServer, serveMcp } from "./index.ts";

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onCleanup(() => client.close());
  async function call(name, input, options) {
    const { isError, content } = await client.callTool({ name, arguments: input }, options);
    const parts = content.map(({ text }) => text);
    return isError ? { error: parts[0] } : { text: parts.join("\n"), parts };
  }
  return Object.assign(call, { client });
}

async function agent(options) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ allowPrivate: true, retries: 0, ...options }).connect(far);
  return connect(near);
}

const robots = (rules) => ({ headers: { "content-type": "text/plain" }, body: `User-agent: *\n${rules}\n` });
const pathsIn = (text) => [...text.matchAll(/^(?:URL: )?http:\/\/[^/]+(\S*)/gm)].map(([, path]) => path).sort();
const serveShop = () =>
  serve((origin) => ({
    "/robots.txt": robots(`Disallow: /staff\nSitemap: ${origin}/map.xml`),
    "/map.xml": { headers: { "content-type": "application/xml" }, body: sitemapOf(`${origin}/listed`) },
    "/": html("Shop", "/tea/", "/guide.pdf", "/staff", "/lost", "http://other.invalid/"),
    "/listed": html("Listed"),
    "/tea/": `${html("Teas", "/tea/green", "/")}<ul><li><b>Green</b> <i>$4.50</i><li><b>Black</b> <i>$3</i></ul>`,
    "/tea/green": html("Green"),
    "/guide.pdf": { headers: { "content-type": "application/pdf" }, body: pdfOf("Guide", "Steep it.") },
  }));

describe("the tools", () => {
  test("read_page gives a page or a document, and a failure as an error with its reason", async () => {
    const [{ origin }, call] = [await serveShop(), await agent()];
    expect((await call("read_page", { url: `${origin}/listed` })).text).toBe(
      `URL: ${origin}/listed\nTitle: Listed\n\n# Listed\n`,
    );
    expect((await call("read_page", { url: `${origin}/guide.pdf` })).text).toContain("Steep it.");
    expect((await call("read_page", { url: `${origin}/lost` })).error).toMatch(/lost failed: HTTP 404/);
    expect((await call("read_page", { url: `${origin}/staff` })).error).toMatch(/robots.txt disallows/);
  });

  test("extract gives JSON Lines, under a note of what matched nothing or was not understood", async () => {
    const [{ origin }, call] = [await serveShop(), await agent()];
    const url = `${origin}/tea/`;
    const fields = { name: "b", price: "i::number", size: "u" };
    const [notes, lines] = (await call("extract", { url, each: "li", fields, rows: 1 })).text.split("\n\n");
    expect(notes).toMatch(/Ignored: rows.*\n.*size matched nothing/);
    expect(lines.split("\n").map((line) => JSON.parse(line))).toEqual([
      { url, name: "Green", price: 4.5, size: null },
      { url, name: "Black", price: 3, size: null },
    ]);
    expect((await call("extract", { url, fields: { name: "b[" } })).error).toContain("b[");
  });

  test("list_urls lists links, files and sitemap entries without fetching them", async () => {
    const [site, call] = [await serveShop(), await agent()];
    const list = async (input) => (await call("list_urls", { url: site.origin, ...input })).text;
    expect(pathsIn(await list())).toEqual(["/", "/guide.pdf", "/listed", "/lost", "/staff", "/tea/"]);
    expect(site.hits.map(({ path }) => path).sort()).toEqual(["/", "/map.xml", "/robots.txt"]);
    expect(pathsIn(await list({ depth: 2, contains: "/tea/" }))).toEqual(["/tea/", "/tea/green"]);
    expect(await list({ limit: 2 })).toMatch(/^Note: There are more than these 2.*\n\n.+\n.+$/);
    expect((await call("list_urls", { url: `${site.origin}/staff`, contains: "staff" })).error).toMatch(/disallows/);
  });

  test("crawl_site reads pages and documents, reports progress, and says what it left out", async () => {
    const [{ origin }, call] = [await serveShop(), await agent()];
    const steps = [];
    const { text } = await call("crawl_site", { url: origin }, { onprogress: ({ progress }) => steps.push(progress) });
    expect([pathsIn(text), steps]).toEqual([
      ["/", "/guide.pdf", "/listed", "/tea/", "/tea/green"],
      [1, 2, 3, 4, 5],
    ]);
    expect(text).toMatch(/lost failed: HTTP 404[\s\S]*robots.txt disallows: 1/);
    const some = await call("crawl_site", { url: `${origin}/tea/`, contains: "/tea/" });
    expect(pathsIn(some.text)).toEqual(["/tea/", "/tea/green"]);
    expect((await call("crawl_site", { url: `${origin}/lost` })).error).toMatch(/HTTP 404/);
  });

  test("crawl_site fetches no more than the operator allows", async () => {
    const site = await serve({ "/a": html("A", ...times(9, (n) => `/${n}`)), "*": html("Page") });
    const { text } = await (await agent({ maxPages: 3 }))("crawl_site", { url: `${site.origin}/a`, max_pages: 99 });
    expect([pathsIn(text).length, site.hits.length, text]).toEqual([
      3,
      4,
      expect.stringMatching(/at most 3.*\n.*limit/),
    ]);
  });

  test("a cancelled call drops its request, and one that takes too long is an error", async () => {
    const [cancel, dropped] = [new AbortController(), []];
    const hang = (_, response) => {
      dropped.push(new Promise((closed) => response.on("close", closed)));
      cancel.abort();
    };
    const { origin } = await serve({ "/": html("Home", "/slow"), "/slow": hang });
    const call = await agent({ timeoutMs: 600_000, maxTimeMs: 600_000 });
    await expect(call("crawl_site", { url: origin }, { signal: cancel.signal })).rejects.toThrow();
    await dropped[0];
    const hurried = await agent({ maxTimeMs: 100 });
    expect((await hurried("read_page", { url: `${origin}/slow` })).error).toMatch(/within 0.1 s/);
  });

  test("a long answer comes in parts that add up to it, from one fetch", async () => {
    const site = await serve({
      "/": `<main>${times(1200, (n) => `<p>Line ${n} of the long page.</p>`).join("")}<p>${"🍵".repeat(15_000)}`,
    });
    const call = await agent();
    const pieces = [];
    for (let cursor = ""; cursor !== undefined && pieces.length < 10; ) {
      const { text, parts } = await call("read_page", { url: site.origin, cursor });
      expect([text.length <= 20_000, text.isWellFormed()]).toEqual([true, true]);
      pieces.push(parts[0]);
      cursor = /"cursor": "(.+?)"/.exec(parts[1])?.[1];
    }
    expect([pieces.length, site.hitsOn("/").length]).toEqual([4, 1]);
    expect(pieces.join("")).toBe((await call("read_page", { url: site.origin, max_chars: 100_000 })).text);
    expect((await call("read_page", { url: site.origin, cursor: "old:5" })).error).toMatch(/without it/);
  });
});

describe("an agent's address", () => {
  test.each(["read_page", "list_urls", "extract", "crawl_site"])("is no file or private host in %s", async (name) => {
    const [site, file] = [await serveShop(), scratch("page.html")];
    writeFileSync(file, html("Private"));
    const lookup = (_host, _options, answer) => answer(null, [{ address: "127.0.0.1", family: 4 }]);
    const call = await agent({ allowPrivate: undefined, lookup, origins: [site.origin] });
    const errorOf = async (url) => (await call(name, { url, kind: "rows" })).error;
    for (const url of [site.origin, site.origin.replace("127.0.0.1", "shop.test")])
      expect(await errorOf(url)).toMatch(/private address/);
    for (const url of [file, `file://${file}`, "package.json", "."]) expect(await errorOf(url)).toBeDefined();
    expect(site.hits).toEqual([]);
  });

  test("gets headers and cookies only if the operator named its origin, also after a redirect", async () => {
    const [other, cookieFile] = [await serve({ "/": html("Other") }), scratch("cookies.txt")];
    const named = await serve({ "/": redirectTo(other.origin) });
    writeFileSync(cookieFile, "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\n");
    const headers = { Authorization: "Bearer 1", "X-Team": "tea" };
    const call = await agent({ origins: [named.origin], headers, cookieFile, logger: recordingLogger() });
    for (const { origin } of [named, other])
      expect((await call("read_page", { url: origin })).text).toMatch(/^URL.*\nTitle: Other/);
    const sent = ({ hits }) => hits.map(({ headers }) => [headers.authorization, headers["x-team"], headers.cookie]);
    expect(sent(named)).toEqual(times(2, () => ["Bearer 1", "tea", "id=7"]));
    expect(sent(other)).toEqual(times(3, () => [undefined, undefined, undefined]));
  });
});

describe("across calls", () => {
  test.each([
    ["Crawl-delay", "Crawl-delay: 0.2", {}],
    ["the operator's delay", "Disallow: /x", { delayMs: 200 }],
  ])("robots.txt is fetched once, and %s holds", async (_, rules, options) => {
    const [site, call] = [await serve({ "/robots.txt": robots(rules), "*": html("Page") }), await agent(options)];
    const start = performance.now();
    const read = (n) => call("read_page", { url: `${site.origin}/${n}` });
    await Promise.all(times(3, read));
    await read(3);
    expect(site.hits.map(({ at }, n) => at - start >= n * 200)).toEqual(times(5, () => true));
  });

  test("a site's Retry-After holds", async () => {
    const site = await serve({ "/a": { status: 429, headers: { "retry-after": "100" } }, "/b": html("B") });
    const call = await agent();
    expect((await call("read_page", { url: `${site.origin}/a` })).error).toMatch(/failed: HTTP 429/);
    await expect(call("read_page", { url: `${site.origin}/b` }, { timeout: 500 })).rejects.toThrow(/timed out/);
    expect(site.hitsOn("/b")).toEqual([]);
  });

  test("a host gets no more requests at once than perHost", async () => {
    let [open, most] = [0, 0];
    async function page() {
      most = Math.max(most, ++open);
      await new Promise((later) => setTimeout(later, 30));
      open--;
      return html("Page");
    }
    const [{ origin }, call] = [await serve({ "*": page }), await agent({ perHost: 1 })];
    await Promise.all(times(4, (n) => call("read_page", { url: `${origin}/${n}` })));
    expect(most).toBe(1);
  });
});

test("crawl mcp --index adds search, over stdio, and refuses a file that is not there", async () => {
  const [{ origin }, index] = [await serveShop(), scratch("shop.sqlite")];
  expect(await crawl("mcp", "--index", index)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no such file/),
  });
  await defineSite({ urls: origin, documents: true, chunks: 500, output: index, logger: recordingLogger() }).start();
  const call = await connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp", "--index", index] }),
  );
  expect((await call.client.listTools()).tools.map(({ name }) => name)).toEqual(
    "read_page list_urls extract crawl_site search".split(" "),
  );
  expect(pathsIn((await call("search", { query: "how is it steeped?" })).text)).toEqual(["/guide.pdf"]);
  expect((await crawl("search", index, "steeping", "times")).stdout).toMatch(
    /^http.*guide.pdf.*\n {2}Guide\n {2}.*Steep it.*\n\n$/,
  );
  expect(await crawl("mcp")).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test.each([
  [{ cookieFile: "no-cookies.txt" }, /no-cookies.txt/],
  [{ headers: { "x team": "1" } }, /header "x team"/],
  [{ origins: ["*.tea.test"] }, /not one site's address/],
  [{ origins: ["tea.test"], headers: { a: "1" }, render: true }, /--render cannot/],
  [{ maxChars: 5 }, /maxChars must be/],
])("the operator hears of %j at the start", (options, message) =>
  expect(serveMcp({ ...options, logger: recordingLogger() })).rejects.toThrow(message),
);
