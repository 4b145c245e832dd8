import { describeWith } from "../../../test/programs.ts";
import { following, render, running, shown } from "../../../test/render.ts";
import { redirectTo, scratch, serve } from "../../../test/support.ts";

/** Plain text is never shown in the browser, so these need none. */
async function pagesAt(targets, routes = {}) {
  const site = await serve({ ...routes, "*": { headers: { "content-type": "text/plain" }, body: "x" } });
  const urls = targets.map((each) => ({ render: true, ...each, url: site.origin + each.url }));
  const { items } = await render(urls, { all: false });
  return items.map(({ url }) => url.slice(site.origin.length)).sort();
}
const at = (...urls) => urls.map((url) => ({ url }));

test("routes are pages, while anchors and the route that an app starts on are not", async () => {
  const urls = at("/", "/#top", "/#/", "/#!", "/#!/", "/#/a", "/#/a", "/#/a#part", "/#/a?n=2", "/#!b", "/?q#/a");
  expect(await pagesAt(urls)).toEqual(["/", "/#!b", "/#/a", "/#/a?n=2", "/?q#/a"]);
});

test("without rendering, a route is only a fragment", async () => {
  expect(await pagesAt(["/#/a", "/#/b"].map((url) => ({ url, render: false })))).toEqual(["/"]);
});

test("a redirect keeps a route unless it names another, and its end is handled once", async () => {
  const routes = { "/old": redirectTo("/new"), "/named": redirectTo("/new#/c") };
  const urls = at("/old#/a", "/old#/b", "/new#/b", "/named#/d");
  expect(await pagesAt(urls, routes)).toEqual(["/new#/a", "/new#/b", "/new#/c"]);
});

describeWith("chromium")("in the browser", () => {
  test("each route is shown and cached by itself, and a script that leaves does not take it along", async () => {
    const site = await serve({
      "*": running(`if (location.hash === "#/out") location = "/end"; else show(location.hash)`),
    });
    const [urls, cacheDir] = [["/#/a", "/#!b", "/#/out"].map((path) => site.origin + path), scratch("cache")];
    for (let run = 0; run < 2; run++)
      expect((await render(urls, {}, { cacheDir })).items.flatMap(shown).sort()).toEqual(["", "#!b", "#/a"]);
    expect(site.hits.map((hit) => hit.path).sort()).toEqual(["/", "/", "/", "/end"]);
  });

  test("an id that names a heading of the same route is an anchor", async () => {
    const site = await serve({ "/": `<h2 id="é">Part</h2><p id="2">` });
    const handlers = following(["#/a?id=%C3%A9", "#/a?id=2"]);
    const { items } = await render([`${site.origin}/#/a`], {}, { handlers });
    expect(items.map(({ url }) => new URL(url).hash)).toEqual(["#/a", "#/a?id=2"]);
  });
});
