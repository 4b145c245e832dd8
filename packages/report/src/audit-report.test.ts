import { writeFileSync } from "node:fs";
import { folderOf, links, sound } from "../../../test/audit.ts";
import { crawl } from "../../../test/command.ts";
import { describeWith } from "../../../test/programs.ts";
import { openReport } from "../../../test/report.ts";
import { scratch, times } from "../../../test/support.ts";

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

async function reportOf(files, options, ...flags) {
  const path = scratch("audit.html");
  await crawl(
    "audit",
    folderOf(files),
    "--no-external",
    "--base-url",
    "https://site.test/",
    "--report",
    path,
    "-o",
    `${path}.jsonl`,
    ...flags,
  );
  return openReport(path, options);
}
const urls = (page) => page.locator(".url").allTextContents();

describeWith("chromium")("in Chromium", () => {
  test("findings are searched, filtered and sorted by keyboard, and crawled text stays text", async () => {
    const page = await reportOf(SITE);
    expect(await page.locator("#first li li").first().textContent()).toBe("/goneon 2 pages");
    expect(await page.locator("#rows").textContent()).toContain(`"${HOSTILE}", as on /blog/`);
    expect(await page.locator("#patterns").textContent()).toContain("/day/{n}.html");
    await page.keyboard.press("/");
    await page.keyboard.type("SPRING sale");
    expect([await urls(page), await page.locator("q").allTextContents()]).toEqual([
      ["/gone"],
      ["to gone", "Spring sale"],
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
    await page.locator('[data-search="on:/shop/"]').press("Space");
    expect(await urls(page)).toHaveLength(4);
    await page.locator("#picture button", { hasText: "/blog/" }).press("Enter");
    expect(await urls(page)).toEqual(["/blog/", "/blog/"]);
    expect([page.troubles, await page.locator("img").count()]).toEqual([[], 0]);
  });

  test("it fits a phone, turns dark, and can hide what the baseline has", async () => {
    const baseline = scratch("known.csv");
    writeFileSync(baseline, "rule,url\nbroken-link,https://site.test/gone\n");
    const page = await reportOf(
      SITE,
      { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
      "--baseline",
      baseline,
    );
    const look = await page.evaluate(
      "[document.documentElement.scrollWidth, getComputedStyle(document.body).backgroundColor]",
    );
    expect(look).toEqual([320, "rgb(18, 22, 27)"]);
    expect([await urls(page), await page.locator("#first").textContent()]).toEqual([
      expect.arrayContaining(["/gone"]),
      expect.not.stringContaining("/gone"),
    ]);
    await page.check("#new");
    expect(await urls(page)).not.toContain("/gone");
  });

  test("of 50,000 findings all can be found, and only 50 are laid out", async () => {
    const page = await reportOf({ "index.html": sound("Home", links(...times(50_000, (n) => `#part-${n}-`))) });
    await page.click("text=Next");
    expect([await page.locator("#status").textContent(), await page.locator(".row").count()]).toEqual([
      "51 to 100 of 50,000",
      50,
    ]);
    await page.fill("#search", "part-49999-");
    expect(await urls(page)).toEqual(["/#part-49999-"]);
  }, 120_000);
});
