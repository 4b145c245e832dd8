import { describeWith } from "../../../../test/programs.ts";
import { following, render, running, shown, typed } from "../../../../test/render.ts";
import { serve } from "../../../../test/support.ts";

describeWith("chromium")("a tab that is used again", () => {
  test("keeps nothing that the last page stored, even as it left", async () => {
    const site = await serve({
      "/write":
        running(`const write = () => { localStorage.a = sessionStorage.a = window.name = document.cookie = "a" };
        write(); onpagehide = write; setInterval(write, 1); history.pushState(0, "", "/pushed");
        indexedDB.open("a"); caches.open("a")`),
      "*": running(`show([localStorage.length, sessionStorage.length, window.name, document.cookie, history.length]);
        indexedDB.databases().then((all) => show(all.length)); caches.keys().then((all) => show(all.length))`),
    });
    const handlers = following("/write", "/read?again");
    const { items } = await render([`${site.origin}/read`], { poolSize: 1 }, { handlers, cookies: false });
    expect(items.map(shown)).toEqual([["0,0,,,2", "0", "0"], [], ["0,0,,,2", "0", "0"]]);
  });

  test("has its scripts already, but not another session's or another user's", async () => {
    let version = 0;
    const site = await serve({
      "/app.js": () => typed("text/javascript", `show(${++version})`, { "cache-control": "max-age=600" }),
      "*": `${running("")}<script src="/app.js"></script>`,
    });
    const handlers = following("/b", { url: "/c", headers: { authorization: "x" } }, { url: "/d", session: "other" });
    const { items } = await render([site.origin], { poolSize: 1 }, { handlers });
    expect(items.flatMap(shown)).toEqual(["1", "1", "2", "3"]);
  });

  test("sends no conditional header for a subrequest, whether the document's, the crawl's or its own", async () => {
    const site = await serve({
      "/app.js": typed("text/javascript", `fetch("/data")`, { "cache-control": "max-age=0", etag: '"1"' }),
      "*": `<script src="/app.js"></script>`,
    });
    const headers = { "If-None-Match": '"page"', "If-Modified-Since": new Date(0).toUTCString() };
    await render(
      [{ url: site.origin, headers: { "If-Match": "*" } }],
      { poolSize: 1 },
      { handlers: following("/next"), headers },
    );
    const conditional = site.hits.filter((hit) => Object.keys(hit.headers).some((name) => name.startsWith("if-")));
    expect([site.hits.length, conditional.map((hit) => hit.path)]).toEqual([6, ["/"]]);
  });

  test("is not one that an action has changed", async () => {
    const site = await serve({ "*": running("show(window.planted)") });
    const actions = { plant: (tab) => tab.addInitScript("window.planted = 1") };
    const start = { url: site.origin, render: { action: "plant" } };
    const { items } = await render([start], { poolSize: 1, actions }, { handlers: following("/next") });
    expect(items.flatMap(shown)).toEqual(["undefined", "undefined"]);
  });
});
