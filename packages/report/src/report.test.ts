import { readFileSync, statSync } from "node:fs";
import { createEngine } from "@crawl/core";
import { defineSite } from "@crawl/jobs";
import { killing } from "../../../test/audit.ts";
import { crawl } from "../../../test/command.ts";
import { describeWith } from "../../../test/programs.ts";
import { dataOf, useReports } from "../../../test/report.ts";
import { html, recordingLogger, redirectTo, scratch, serve, sitemapOf, times } from "../../../test/support.ts";
import { report } from "./report.ts";

describeWith("chromium")("in Chromium", () => {
  const openReport = useReports();

  async function reportOf(origin, options = {}) {
    const path = scratch("report.html");
    await defineSite({ urls: [origin], logger: recordingLogger(), plugins: [report(path)], ...options }).start();
    return openReport(path);
  }

  test("a crawl that robots.txt blocks says so, and is no all-clear", async () => {
    const { origin } = await serve({ "/robots.txt": "User-agent: *\nDisallow: /" });
    const page = await reportOf(origin);
    expect(await page.textContent("#verdict")).toContain(`${origin}/ is disallowed by robots.txt`);
    expect([await page.textContent("main"), page.troubles]).toEqual([
      expect.not.stringContaining("Nothing was found"),
      [],
    ]);
  });

  test("a plain crawl's referrers, redirects, statuses and pages are the site's own", async () => {
    const paths = times(5, (n) => `/p/${n}`);
    const site = await serve({
      "/robots.txt": "User-agent: *\nDisallow: /blocked",
      "/": html("", ...paths, "/blocked", "/old", "/ping", "/gone"),
      ...Object.fromEntries(paths.map((path) => [path, html("", "/blocked", "/old")])),
      "/old": redirectTo("/p/0", 301),
      "/ping": redirectTo("/pong"),
      "/pong": redirectTo("/ping"),
    });
    const page = await reportOf(site.origin);
    expect((await page.texts(".row")).map((row) => row.replace(/(?<=referring pages?)\/.*/, ""))).toEqual([
      "/goneBroken linksHTTP 404 Not Found1 referring page",
      "/pingBroken linksA redirect loop: /ping → /pong → /ping1 referring page",
      "/oldRedirects301 → /p/06 referring pages",
      "/blockedSkipped: robots6 referring pages",
    ]);
    expect([
      site.hitsOn("/sitemap.xml").length,
      await page.locator(".bars").first().locator("span").allTextContents(),
    ]).toEqual([1, ["200", "6", "301", "1", "302", "1", "404", "1"]]);
    expect([await page.texts(".totals div"), await page.textContent(".sums td:last-child")]).toEqual([
      expect.arrayContaining(["6 pages"]),
      "6",
    ]);
    await page.getByRole("button", { name: "5 pages in /p/ at depth 1" }).click();
    expect(await page.texts("#page-rows a")).toEqual(paths);
  });

  test("a night shows its verdict, and its changes with old and new values", async () => {
    const card = (sku, price, note = "") => `<li><b>${sku}</b><i>${price}</i><p>${"word ".repeat(100)}${note}</p>`;
    const cards = times(30, (n) => card(`sku-${n}`, 10));
    const site = await serve({ "/": cards.join("") });
    const job = {
      each: "li",
      fields: { sku: "b", price: "i::number", text: "p" },
      stateDir: scratch("state"),
      incremental: { key: "sku" },
    };
    await reportOf(site.origin, job);
    site.routes["/"] = [card("sku-0", 12, "&lt;img src=x>"), ...cards.slice(2), card("sku-30", 5)].join("");
    const page = await reportOf(site.origin, job);
    expect(await page.textContent("#verdict")).toBe("The run was published: 1 new, 1 changed, 1 gone");
    expect([await page.texts("del"), await page.texts("ins")]).toEqual([
      ["10", expect.stringMatching(/^….* word$/)],
      ["12", expect.stringMatching(/^….* word <img src=x>$/)],
    ]);
    await page.fill("#change-search", "sku-1");
    expect([await page.texts(".change .tag"), page.troubles]).toEqual([["gone"], []]);
    site.routes["/"] = cards[5];
    const held = await reportOf(site.origin, job);
    expect(await held.textContent("#verdict")).toMatch(/The run was held.*29 of .*--accept/);
    expect([await held.textContent("#changes h2"), await held.textContent("#change-status")]).toEqual([
      "Changes that were not published",
      "1 to 29 of 29",
    ]);
  });

  test("the report of a resumed crawl has all its findings, and crawled text stays text", async () => {
    const hostile = "http://[<img src=x onerror=alert(1)><script>alert(2)</script>";
    const site = await serve({
      "/robots.txt": "User-agent: *\nDisallow: /blocked\nSitemap: /map.xml\nSitemap: /lost.xml",
      "/map.xml": sitemapOf("/dead", "/old", "/blocked", "/hidden", "/"),
      "/": html("", "/a", "/404", "/bad"),
      "/a": html("", "/404"),
      "/old": redirectTo("/older", 301),
      "/older": redirectTo("/a"),
      "/bad": redirectTo(hostile),
      "/hidden": '<meta name="robots" content="noindex">',
    });
    const path = scratch("report.html");
    const args = [site.origin, "--report", path, "--state", scratch("state")];
    await crawl(...args, "--max-pages", 3);
    await crawl(...args);
    const page = await openReport(path);
    const text = async (group) => {
      await page.selectOption("#filter", { label: group });
      return await page.locator("#rows").textContent();
    };
    expect(await text("Broken links")).toContain("/404Broken linksHTTP 404 Not Found2 referring pages//404/a/404");
    expect(await text("Broken links")).toContain(hostile);
    expect(await text("Redirect chains")).toContain("/oldRedirect chains301 → /older, 302 → /a");
    expect(await text("Sitemaps")).toMatch(/lost\.xml could not be read.*map\.xmlSitemapspages: 5\. Read in full/);
    const listed = (await text("Sitemap URLs with problems")).replaceAll("Sitemap URLs with problems", "");
    expect(listed.match(/\/blockedblocked|\/deadbroken|\/hiddennoindex|\/oldredirected/g)).toHaveLength(4);
    expect(await text("Skipped: robots")).toContain("/blocked");
    expect(await page.locator("aside").textContent()).toMatch(/Not checked: images.*crawl audit/);
    expect([await page.locator("figure").count(), await page.locator("img, link, [src]").count()]).toEqual([4, 0]);
  });

  test("at 100,000 pages the file stays small, few rows are laid out, and the rest are counted", async () => {
    const path = scratch("report.html");
    const fetch = async ({ url }) => ({
      url,
      status: url.endsWith("0") ? 404 : 200,
      headers: {},
      body: new Uint8Array(),
    });
    const parse = (page) => page.skip([`${page.url}.pdf`], "extension");
    await createEngine({ handlers: { parse }, logger: recordingLogger() })
      .use([{ name: "no-network", stage: "transport", fetch }, report(path, { subject: "large" })])
      .run(times(100_000, (n) => `http://site.test/${n}`));
    const page = await openReport(path);
    expect(await page.locator("#groups").textContent()).toMatch(/Broken links 10,000.*Skipped: extension 90,000/);
    expect(await page.locator("#findings").textContent()).toContain("85,000 more are not shown");
    expect([statSync(path).size < 4e6, await page.locator(".row").count()]).toEqual([true, 50]);
  }, 180_000);
});

test("a first night of many items keeps a thousand of them, and counts the rest", async () => {
  const path = scratch("report.html");
  const site = await serve({ "/": times(1500, (n) => `<li>${n}</li>`).join("") });
  const job = { each: "li", fields: { sku: "." }, stateDir: scratch("state"), incremental: { key: "sku" } };
  await defineSite({ urls: [site.origin], logger: recordingLogger(), plugins: [report(path)], ...job }).start();
  expect([dataOf(path).changes.length, readFileSync(path, "utf8").includes("500 more new are not shown")]).toEqual([
    1000,
    true,
  ]);
});

test("through kills, the report keeps every redirect, broken link and referring page", async () => {
  const routes = { "/": html("", ...times(150, (n) => `/old/${n}`)) };
  for (let n = 0; n < 150; n++) {
    routes[`/old/${n}`] = redirectTo(`/new/${n}`);
    routes[`/new/${n}`] = html("", `/gone/${n % 30}`);
  }
  const path = scratch("report.html");
  const { kills } = await killing(routes, (origin) => [origin, "--report", path, "--state", `${path}.state`]);
  const { groups, rows } = dataOf(path);
  const countsOf = (name) => rows.filter(([group]) => groups[group].name === name).map(([, , , count]) => count);
  expect(kills).toBeGreaterThan(2);
  expect([countsOf("Redirects").length, countsOf("Broken links")]).toEqual([150, times(30, () => 5)]);
}, 120_000);
