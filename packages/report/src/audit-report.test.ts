import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineAudit } from "@crawl/jobs";
import { folderOf, links, sound } from "../../../test/audit.ts";
import { describeWith } from "../../../test/programs.ts";
import { useReports } from "../../../test/report.ts";
import { recordingLogger, scratch, serve, times } from "../../../test/support.ts";
import { report } from "./report.ts";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const escaped = HOSTILE.replaceAll("<", "&lt;");
const SITE = {
  "index.html": sound(
    "Home",
    `${links("shop/", "blog/", "gone", `${"long".repeat(200)}`, ...times(3, (n) => `day/${n}.html`))}<a href="x#${escaped}">${escaped}</a>`,
  ),
  "shop/index.html": sound(
    escaped,
    `<a href="/gone">Spring sale</a><img src="lost.png" alt="">${links("#nowhere", `http://[${escaped}`)}`,
  ),
  "blog/index.html": sound(escaped, "words"),
  ...Object.fromEntries(times(3, (n) => [`day/${n}.html`, sound(`Day ${n}`)])),
};

const urls = (page) => page.texts(".url");

describeWith("chromium")("in Chromium", () => {
  const openReport = useReports();

  /** `site` is an address, or the files of a folder. */
  async function reportOf(site, view, options = {}, path = scratch("audit.html")) {
    const where =
      typeof site === "string"
        ? { target: site }
        : { target: folderOf(site), baseUrl: "https://site.test/", external: false };
    await defineAudit({ ...where, logger: recordingLogger(), plugins: [report(path)], ...options }).start();
    return openReport(path, view);
  }

  test("findings are searched, filtered and sorted by keyboard, and crawled text stays text", async () => {
    const page = await reportOf(SITE);
    expect(await page.locator("#first li li").first().textContent()).toBe("/goneon 2 pages");
    expect(await page.locator("#rows").textContent()).toContain(`"${HOSTILE}", as on /blog/`);
    expect(await page.locator("#patterns").textContent()).toContain("/day/{n}.html");
    await page.keyboard.press("/");
    await page.keyboard.type("SPRING sale");
    expect([await urls(page), await page.locator("q").allTextContents()]).toEqual([
      ["/gone"],
      ["Spring sale", "to gone"],
    ]);
    await page.fill("#search", "");
    await page.keyboard.press("Tab");
    await page.keyboard.type("Warn");
    await page.keyboard.press("Tab");
    await page.keyboard.press("End");
    expect(await urls(page)).toEqual(["/blog/", "/blog/", "/shop/", "/shop/"]);
    await page.locator("#groups button", { hasText: "broken-asset" }).press("Enter");
    expect([await urls(page), await page.locator(".about").textContent()]).toEqual([
      ["/shop/lost.png"],
      expect.stringContaining("Publish the file"),
    ]);
    await page.locator("#first button", { hasText: /^\/shop\/$/ }).press("Space");
    expect(await urls(page)).toHaveLength(4);
    await page.locator("#picture button", { hasText: "/blog/" }).press("Enter");
    await page.getByRole("button", { name: "Findings in /blog/" }).press("Enter");
    expect(await urls(page)).toEqual(["/blog/", "/blog/"]);
    expect([page.troubles, await page.locator("img").count()]).toEqual([[], 0]);
  });

  test("it fits a phone, turns dark, and opens on what the baseline lacks", async () => {
    const baseline = scratch("known.csv");
    writeFileSync(baseline, "rule,url\nbroken-link,https://site.test/gone\n");
    const page = await reportOf(SITE, { viewport: { width: 320, height: 640 }, colorScheme: "dark" }, { baseline });
    const look = await page.evaluate(
      "[document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor]",
    );
    expect(look).toEqual([320, "rgb(18, 22, 27)"]);
    expect([await urls(page), await page.locator("#first").textContent()]).toEqual([
      expect.not.arrayContaining(["/gone"]),
      expect.not.stringContaining("/gone"),
    ]);
    await page.uncheck("#new");
    expect(await urls(page)).toContain("/gone");
  });

  test("Fix first names every rule that has errors", async () => {
    const body = `${links("a", "b", "#c")}<img alt="" src="d.png">`;
    const page = await reportOf({ "index.html": sound("Home", body) }, {}, { before: ["https://old.test/e"] });
    const rules = ["page-lost 1", "broken-link 2", "broken-asset 1", "broken-fragment 1"];
    expect(await page.texts("#first h3")).toEqual([...rules, "Pages with the most errors"]);
  });

  test("every referring page, with each link text, can be reached and searched", async () => {
    const other = await serve({});
    const dead = (text) => `<a href="${other.origin}/dead">${text}</a>`;
    const paths = times(300, (n) => `/p${100 + n}`);
    const routes = paths.map((path) => [
      path,
      sound(path, dead("Partner") + (path === "/p390" ? dead("Our sponsor") : "")),
    ]);
    const site = await serve({ "/": sound("Home", links(...paths)), ...Object.fromEntries(routes) });
    const page = await reportOf(site.origin);
    await page.click("text=300 referring pages");
    for (const _ of times(2)) await page.click("#rows >> text=/^Show \\d+ more/");
    expect(await page.texts("details a")).toEqual(paths);
    for (const search of ["sponsor", "on:/p390", `on:${site.origin}/p390`]) {
      await page.fill("#search", search);
      expect([await urls(page), await page.texts(".hit")]).toEqual([
        [`${other.origin}/dead`],
        ["/p390PartnerOur sponsor"],
      ]);
    }
    expect([await page.getAttribute(".url a", "href"), page.troubles]).toEqual([`${other.origin}/dead`, []]);
  });

  test("every cell and section opens its pages, and a small deep section is not folded away", async () => {
    const wide = times(17, (n) => times(3, (m) => `s${10 + n}/${m}.html`)).flat();
    const path = ["a.html", "b.html", "c.html", "zoo/deep.html"];
    const page = await reportOf({
      "index.html": sound("Home", links(...wide, path[0])),
      ...Object.fromEntries(wide.map((name) => [name, sound(name)])),
      ...Object.fromEntries(path.map((name, n) => [name, sound(`Step ${n}`, links(path[n + 1] ?? "/"))])),
    });
    const listed = () => page.texts("#page-rows a");
    expect((await page.texts("#picture th button")).slice(-2)).toEqual(["/zoo/", "3 more"]);
    await page.click("text=1 page is more than 3 clicks deep");
    expect(await listed()).toEqual(["/zoo/deep.html"]);
    await page.click("text=3 more");
    expect(await listed()).toEqual(wide.slice(-9).map((name) => `/${name}`));
    const claims = await page.evaluate(`[...document.querySelectorAll("#picture td button")].map((cell) => {
      cell.click();
      return [cell.textContent, document.getElementById("page-status").textContent.split(" of ")[1]];
    })`);
    expect([claims.length > 40, claims.filter(([claimed, shown]) => claimed !== shown)]).toEqual([true, []]);
    await page.fill("#page-search", "step 2");
    expect(await listed()).toEqual(["/c.html"]);
  });

  test("addresses are readable and can be searched, and a phone shows the ends of long ones", async () => {
    const long = ["options", "plugins", "themes"].map((name) => `/documentation/reference/version-2/${name}.html`);
    const hidden = "/%E2%80%AEfdp.exe";
    const page = await reportOf(
      { "index.html": sound("Home", links("/café/menü.html", hidden, ...long)) },
      { viewport: { width: 360, height: 640 } },
    );
    for (const search of ["MENÜ", "https://site.test/caf%C3%A9/men%C3%BC.html"]) {
      await page.fill("#search", search);
      expect(await urls(page)).toEqual(["/café/menü.html"]);
    }
    await page.fill("#search", "site");
    expect(await urls(page)).toEqual([]);
    const visibleEnds = await page.evaluate(`[...document.querySelectorAll("#first .path > :last-child")]
      .filter((end) => end.scrollWidth <= end.clientWidth && end.getBoundingClientRect().right <= end.parentElement.getBoundingClientRect().right + 1)
      .map((end) => end.textContent)`);
    expect(visibleEnds).toEqual(expect.arrayContaining([hidden, ...long.map((path) => path.slice(-20))]));
  });

  test("an audit that fetches nothing replaces the old report, and says why on the first screen", async () => {
    const path = scratch("audit.html");
    writeFileSync(path, "yesterday's");
    const page = await reportOf((await serve({ "/": { status: 403 } })).origin, {}, {}, path);
    expect(await page.textContent("#verdict")).toMatch(/failed: no page was fetched.*HTTP 403/);
    expect([await page.textContent("main"), page.troubles]).toEqual([
      expect.not.stringContaining("Nothing was found"),
      [],
    ]);
  });

  test("the header, the picture and the list count the same pages, and a limit is no pass", async () => {
    const files = { "index.html": sound("Home", links("a/", "a/index.html", "gone", "a")), "a/index.html": sound("A") };
    const page = await reportOf(files);
    expect([
      await page.texts(".totals div"),
      await page.textContent(".sums td:last-child"),
      await page.texts("#page-rows a"),
    ]).toEqual([expect.arrayContaining(["2 pages"]), "2", ["/", "/a/"]]);
    expect(await (await reportOf(files, {}, { maxPages: 1 })).textContent("#verdict")).toMatch(/incomplete.*max-pages/);
  });

  test("a folder's pages link to their files, Back and reload keep the list, and Next is near", async () => {
    const files = {
      "index.html": sound("Home", links("a b/", "lost")),
      "a b/index.html": sound("Inner", links(...times(60, (n) => `gone${n}`))),
    };
    const page = await reportOf(files, {}, { baseUrl: undefined });
    await page.keyboard.press("/");
    await page.keyboard.type("gone");
    const href = await page
      .locator("details a")
      .first()
      .evaluate((link) => link.href);
    expect(readFileSync(fileURLToPath(href), "utf8")).toContain("<title>Inner");
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    const view = async () => [await page.inputValue("#search"), await page.textContent("#status")];
    expect(await view()).toEqual(["gone", "51 to 60 of 60"]);
    await page.reload();
    expect(await view()).toEqual(["gone", "51 to 60 of 60"]);
    await page.goBack();
    expect(await view()).toEqual(["gone", "1 to 50 of 60"]);
    await page.goBack();
    expect(await view()).toEqual(["", "1 to 50 of 61"]);
  });

  test("of 50,000 findings all can be found, and only 50 are laid out", async () => {
    const page = await reportOf({ "index.html": sound("Home", links(...times(50_000, (n) => `#part-${n}-`))) });
    await page.click("#pager >> text=Next");
    expect([await page.locator("#status").textContent(), await page.locator(".row").count()]).toEqual([
      "51 to 100 of 50,000",
      50,
    ]);
    await page.fill("#search", "part-49999-");
    expect(await urls(page)).toEqual(["/#part-49999-"]);
  }, 120_000);
});
