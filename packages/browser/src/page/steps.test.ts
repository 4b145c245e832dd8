import { setTimeout as sleep } from "node:timers/promises";
import { describeWith } from "../../../../test/programs.ts";
import { render, running, shown } from "../../../../test/render.ts";
import { scratch, serve } from "../../../../test/support.ts";

/** Renders each page, and gives what it shows by its name. */
async function show(pages, options, routes) {
  const paths = Object.entries(pages).map(([name, page]) => [`/${name}`, page]);
  const site = await serve({ ...Object.fromEntries(paths), ...routes });
  const result = await render(
    paths.map(([path]) => site.origin + path),
    { timeoutMs: 50_000, ...options },
  );
  const entries = result.items.map((item) => [new URL(item.url).pathname.slice(1), shown(item).join("")]);
  return { ...result, site, pages: Object.fromEntries(entries) };
}
const button = (onClick, before = "") =>
  `${before}<button class="more">More</button>${running(`let n = 0; const more = document.querySelector(".more");
    more.onclick = async () => { ${onClick} }`)}`;

describeWith("chromium")("click", () => {
  test("goes on until the button is gone or disabled, or nothing more comes", async () => {
    const { pages, warnings } = await show(
      {
        slow: button(`await fetch("/api"); show(++n); if (n === 2) more.remove()`),
        disabled: button("show(++n); more.disabled = n === 2"),
        stays: button("if (n < 2) show(++n)"),
        hides: button("more.hidden = true; setTimeout(() => { show(++n); more.hidden = n === 2 }, 600)"),
        covered: button("if (n < 2) show(++n)", `<div style="position: fixed; inset: 0"></div>`),
        absent: running("show(0)"),
      },
      { click: ".more" },
      { "/api": () => sleep(2000, "") },
    );
    expect(pages).toEqual({ slow: "12", disabled: "12", stays: "12", hides: "12", covered: "12", absent: "0" });
    expect(warnings).toEqual([]);
  });

  test("takes every match, and leaves open those that open and close", async () => {
    const page = running(`for (const name of "abc") {
      const [part, toggle] = ["p", "button"].map((tag) => document.body.appendChild(document.createElement(tag)));
      toggle.textContent = "More"; toggle.onclick = () => { part.textContent = part.textContent ? "" : "[" + name + "]" } }`);
    expect((await show({ page }, { click: "text=More" })).pages).toEqual({ page: "abc" });
  });

  test("keeps a page that a link would leave, but follows a reload", async () => {
    const { pages, warnings } = await show(
      {
        link: `<a class="more" href="/other">Next</a>${running("show(1)")}`,
        gate: ({ headers }) =>
          headers.cookie ? "[in]" : button(`document.cookie = "ok=1; path=/gate"; location.reload()`),
      },
      { click: ".more" },
    );
    expect([pages, warnings]).toEqual([
      { link: "1", gate: "in" },
      [expect.stringMatching(/link: .*another page.*\/other/)],
    ]);
  });

  test("is bounded by steps and by time, and the page is still read", async () => {
    const page = button("show(++n)");
    const counted = await show({ page }, { click: ".more", maxSteps: 3 });
    expect([counted.pages, counted.warnings]).toEqual([
      { page: "123" },
      [expect.stringMatching(/3 steps.*--max-steps/)],
    ]);
    const timed = await show({ page }, { click: ".more", maxSteps: Infinity, timeoutMs: 12_000 });
    expect([timed.pages.page[0], timed.warnings]).toEqual(["1", [expect.stringMatching(/time was up.*--timeout/)]]);
  });

  test("may bring what waitFor names, or come after it; and a bad selector is named", async () => {
    const { pages } = await show(
      {
        brings: button(`show(1); more.remove(); document.body.id = "ready"`),
        after: `${button("show(1); more.remove()")}<script>more.hidden = true;
          setTimeout(() => { more.hidden = false; document.body.id = "ready" }, 1500); document.currentScript.remove()</script>`,
      },
      { click: ".more", waitFor: "#ready" },
    );
    expect(pages).toEqual({ brings: "1", after: "1" });
    expect((await show({ page: "<p>" }, { click: "a[[" })).failures[0].reason).toMatch(/"a\[\[" is not a selector/);
  });

  test("a cache keeps a clicked page apart from one that was only rendered", async () => {
    const [site, cacheDir] = [await serve({ "/": button("show(1); more.remove()") }), scratch("cache")];
    const run = async (options) => (await render([{ url: site.origin, render: true }], options, { cacheDir })).items;
    expect([await run({}), await run({ click: ".more" })].flat().map(shown)).toEqual([[], ["1"]]);
  });
});

describeWith("chromium")("scroll", () => {
  const list = (style, footer = "") =>
    running(`document.write('<div style="${style}"><hr></div>${footer}'); let n = 0; const end = document.querySelector("hr");
      const add = () => end.insertAdjacentHTML("beforebegin", '<p style="height: 2500px">[' + ++n + "]</p>"); add();
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && n < 3 && fetch("/api").then(add)).observe(end)`);

  test("reaches the end of a list in the window, in a box, above a tall footer, and past a button", async () => {
    const { pages, warnings } = await show(
      {
        window: list(""),
        box: list("height: 300px; overflow: auto"),
        footer: list("", '<p style="height: 1200px"></p>'),
        mixed: button(
          "show(++n); more.hidden = true",
          `<p style="height: 2000px"></p><script>onscroll = () => { if (n === 1) { show(++n); more.hidden = false } }</script>`,
        ),
      },
      { scroll: true, click: ".more" },
      { "/api": "" },
    );
    expect([pages, warnings]).toEqual([{ window: "123", box: "123", footer: "123", mixed: "123" }, []]);
  });
});

describeWith("chromium")("an action", () => {
  test("may send a form, and is not run again on its answer; but is after a page's own redirect", async () => {
    const search = async (tab, { meta }) => {
      await tab.fill("input", meta.word);
      await tab.press("input", "Enter");
    };
    const site = await serve({
      "/": running(`location = "/form"`),
      "/form": `<form action="/found"><input name="q"></form>`,
      "*": running("show(location.search)"),
    });
    const start = { url: site.origin, render: { action: "search" }, meta: { word: "tea" } };
    expect((await render([start], { actions: { search } })).items.map(shown)).toEqual([["?q=tea"]]);
  });

  test("that throws, times out or does not exist fails its page alone, by name", async () => {
    const site = await serve({ "*": "<p>" });
    const actions = {
      throws: () => Promise.reject(new Error("no luck")),
      waits: (tab) => tab.click("#never", { timeout: 100 }),
      fine() {},
    };
    const urls = [...Object.keys(actions), "toString"].map((action) => ({
      url: `${site.origin}/${action}`,
      render: { action },
    }));
    const { items, failures } = await render(urls, { actions });
    expect([items.length, ...failures.map(({ reason }) => reason).sort()]).toEqual([
      1,
      'The action "throws" failed: no luck',
      expect.stringMatching(/^The action "waits" failed: .*Timeout.*#never/),
      expect.stringMatching(/\(throws, waits, fine\), not "toString"/),
    ]);
  });
});
