import { crawlWith, hrefs } from "../../../../test/engine.ts";
import { html, pathsOf, redirectTo, serve } from "../../../../test/support.ts";

test("`redo` discards a handler's items, links, counts and error, and the page is handled again", async () => {
  const site = await serve({ "/": redirectTo("/page"), "/page": html("Draft", "/wrong"), "*": "" });
  const [drafts, transformed] = [[], []];
  let copy = null;
  const repair = {
    name: "repair",
    stage: "cache",
    fetch: async (request, next) => (request.url === copy?.url ? copy : next(request)),
    setup: (context) => ({
      handlers: {
        parse(page) {
          context.count("handled", 1, page.request);
          page.follow(hrefs(page));
          if (String(page.body).includes("Draft")) throw new Error("no good");
          return { url: page.url };
        },
      },
    }),
    redo({ url, status, headers }, { failed, links }) {
      drafts.push([failed, pathsOf(links)]);
      if (failed) copy = { url, status, headers, body: Buffer.from(html("Whole", "/right")) };
      return failed;
    },
    transform: (item) => void transformed.push(item),
  };
  const { items, stats } = await crawlWith(site.origin, { handlers: {}, plugins: [repair] });
  expect(drafts).toEqual([
    [true, ["/wrong"]],
    [false, ["/right"]],
    [false, []],
  ]);
  expect([pathsOf(items), transformed]).toEqual([["/page", "/right"], items]);
  expect(site.hits.map(({ path }) => path)).toEqual(["/", "/page", "/right"]);
  expect(stats).toMatchObject({ pages: 2, failed: 0, requests: 3, counts: { handled: 2 } });
});
