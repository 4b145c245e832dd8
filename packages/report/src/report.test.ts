import { statSync } from "node:fs";
import { createEngine } from "@crawl/core";
import { killing } from "../../../test/audit.ts";
import { crawl } from "../../../test/command.ts";
import { describeWith } from "../../../test/programs.ts";
import { dataOf, openReport } from "../../../test/report.ts";
import { html, recordingLogger, redirectTo, scratch, serve, sitemapOf, times } from "../../../test/support.ts";
import { report } from "./report.ts";

describeWith("chromium")("in Chromium", () => {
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
    expect([await page.locator("figure").count(), await page.locator("img, link, [src]").count()]).toEqual([3, 0]);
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
    expect([statSync(path).size < 3e6, await page.locator(".row").count()]).toEqual([true, 50]);
  }, 180_000);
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
  expect([countsOf("Redirect chains").length, countsOf("Broken links")]).toEqual([150, times(30, () => 5)]);
}, 120_000);
