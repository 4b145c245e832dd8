import { limits, scope } from "@crawl/core";
import { store } from "@crawl/store";
import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, redirectTo, scratch, serve, times } from "../../../../test/support.ts";
import { guards, linkRules } from "../plugin.ts";
import { acts } from "./actions.ts";
import { paramStripper } from "./params.ts";
import { PatternCounts, patternOf, regExpOf } from "./pattern-counts.ts";
import { signsOut } from "./sign-out.ts";
import { repeatsItself } from "./traps.ts";

const SITE = "https://site.test";

async function crawl(urls, options, ...more) {
  let largest: unknown;
  const listener = { name: "listener", on: { patterns: (event) => (largest = event.largest) } };
  const rules = linkRules({ rules: [{ handler: "parse", follow: true }] });
  const plugins = [scope(), options === false ? [] : guards(options), rules, listener, ...more].flat();
  const result = await crawlWith(urls, { handlers: { parse: ({ url }) => ({ url }) }, plugins });
  return { ...result, largest, paths: pathsOf(result.items) };
}

test.each([
  ["/a?UTM_Source=x&b=1&gclid=2", "/a?b=1"],
  ["/a;jsessionid=F1/b;v=2;sid=3?PHPSESSID=x", "/a/b;v=2"],
  ["/a?id=1;CGISESSID=x", "/a?id=1"],
  ["/a?sid=9e107d9d372bb6826bd81d3542a419d6", "/a"],
  ["/a?filter%5Bcolor%5D=red&sort", "/a"],
  ...["/a?sid=12", "/a?session_id=2023-2024", "/a?q=utm_source", "/a?sorted=1", "/a;b"].map((same) => [same, same]),
])("%s is the page %s", (written, page) => {
  expect(paramStripper(["filter[*]", "sort"], true)(SITE + written)).toBe(SITE + page);
});

test("only a path that keeps repeating is a trap", () => {
  const traps = ["/a/a/a/a", "/x/img/css/img/css/img/css/img/", "/1/1/1/1/1/1/"];
  const real = ["/2001/01/01/01/01", "/dj/dj/tree/main/dj/admin/static/admin/js/admin", "/a?to=/a/a/a/a/a"];
  expect([...traps, ...real].filter((path) => repeatsItself(SITE + path))).toEqual(traps);
});

test("a link that signs out is told from one that talks about it", () => {
  const out = `/logout /users/sign_out /Account/LogOff /logout.php?next=/ /logout/8f3a /logout;jsessionid=1 /?logout
    /wp-login.php?action=logout /doku.php?id=a&do=logout /?route=account/logout /?task=user.logout /customer-logout/
    /wiki/Special:UserLogout /index.php?title=Special%3AUserLogout /perform_logout /app#/logout /#!/sign-out?to=1`.split(
    /\s+/,
  );
  const about = `/help/how-to-log-out /docs/auth/logout /search?q=logout /login?next=/logout /blogout /logout-tips
    /wiki/Logout /?logout=0 /catalog-out /design-outline /doku.php?id=logout /index.php/Help:Logout
    /?title=Help:Logout /manual#logout /app#/docs/logout`.split(/\s+/);
  expect([...out, ...about].filter((path) => signsOut(SITE + path, ""))).toEqual(out);
  const labelled = ["/exit", "/logoutUser", "/help/7", "/why-logout-fails", "/doku.php?id=help:logout"];
  expect(labelled.filter((path) => signsOut(SITE + path, " Sign out\n"))).toEqual(["/exit", "/logoutUser"]);
  expect(signsOut(`${SITE}/7`, "How to sign out")).toBe(false);
});

test("a link that acts is told from one that shows something", () => {
  const acting = `/doku.php?id=tea&do=edit /doku.php?do=revert&rev=1 /index.php?title=Tea&action=edit&redlink=1
    /?title=Tea&veaction=edit /?action=watch /shop/?add-to-cart=12 /?add_to_wishlist=3 /cart/?remove_item=9f /posts/5/edit
    /checkout/cart/add/product/7/ /?route=checkout/cart/add /?task=article.edit /deletePost.php?id=1 /basket/AddToBasket.aspx
    /wiki/Tea/edit /?delete=4 /posting.php?mode=delete /questions/7/upvote`.split(/\s+/);
  const showing =
    `/doku.php?id=edit /doku.php?id=tea&do=revisions /?action=history /credits /editions/2 /editor /address
    /docs/delete /help/how-to-edit /watch?v=1 /search?q=delete /login?next=/edit /?edit=0 /?orderby=price /cart
    /add-a-little-milk /?sort=votes`.split(/\s+/);
  expect([...acting, ...showing].filter((path) => acts(SITE + path, ""))).toEqual(acting);
  const labels = ["Add to basket", " Edit this page\n", "Delete", "How to delete a page", "Editorial"];
  expect(labels.filter((label) => acts(`${SITE}/7`, label))).toEqual(labels.slice(0, 3));
});

test("a link that acts is skipped only if it is nofollow, and one that signs out always", async () => {
  const nofollow = ["/?do=edit", "/?do=revisions"].map((to) => `<a rel="nofollow" href="${to}">x</a>`).join("");
  const site = await serve({ "/": html("Home", "/tools/edit", "/logout") + nofollow, "*": "" });
  const { paths, skips } = await crawl(site.origin);
  expect(paths).toEqual(["/", "/?do=revisions", "/tools/edit"]);
  expect(skips).toMatchObject([
    { reason: "logout", acts: true },
    { reason: "action", acts: true },
  ]);
});

test("the expression that is offered for a pattern takes its URLs and no others", () => {
  const urls = [
    "/it's/7?m=1&f[0]=a",
    "/it's/12?f[3]=b&m=x",
    "/it's/7",
    "/it's/8",
    "/it's/7/more?m=1&f[0]=a",
    "/it's/7?m=1",
  ];
  const taken = (url) => urls.filter((other) => new RegExp(regExpOf(patternOf(SITE + url))).test(SITE + other));
  expect([taken(urls[0]), taken(urls[2])]).toEqual([urls.slice(0, 2), urls.slice(2, 4)]);
  expect(regExpOf(patternOf(SITE + urls[0]))).not.toContain("'");
  expect(patternOf("http://10.0.0.1:80/caf%C3%A9")).toBeUndefined();
});

test("counts keep the largest patterns in a bounded memory", async () => {
  const counts = new PatternCounts(undefined, false);
  for (const pattern of ["big", "big", ...times(20_000, String)]) counts.add(counts.get(pattern, ""), "pages");
  expect(counts.largest(1)).toMatchObject([{ pattern: "big", pages: 2 }]);
  expect(counts.largest(Infinity).length).toBeLessThanOrEqual(4000);
});

test("under a cap, a count that has left memory is not lost", async () => {
  const stored = new Map();
  const storage = {
    get: async (key) => stored.get(key),
    set: stored.set.bind(stored),
    delete() {},
    async *entries() {},
  };
  const counts = new PatternCounts(storage, true);
  for (const pattern of [...times(5000, String), ...times(5000, String)])
    counts.add(await counts.recall(pattern, ""), "pages");
  expect(new Set([...stored.values()].map(({ pages }) => pages))).toEqual(new Set([2]));
});

test("a page comes once, under the URL as it was written, also through a redirect", async () => {
  const links = ["/a?utm_source=1", "/a", "/b", "/b;jsessionid=2", "/go", "/logout"];
  const site = await serve({ "/": html("", ...links), "/go": redirectTo("/b?gclid=3"), "*": "" });
  const { paths, stats } = await crawl(site.origin);
  expect([paths, stats.skipped.logout]).toEqual([["/", "/a?utm_source=1", "/b"], 1]);
});

test("start URLs are not judged, and links do not repeat them", async () => {
  const site = await serve({ "*": html("", "#top", "/") });
  const starts = ["/?utm_source=a", "/?utm_source=b", "/a/a/a/a", "/logout"];
  expect((await crawl(starts.map((path) => site.origin + path))).paths).toEqual(starts);
});

test("a menu of relative links on a route that answers any path ends", async () => {
  const menu = ["shop/", "blog/", "about/", "team/", "jobs/list.html"];
  const site = await serve({ "*": html("", ...menu) });
  const { reason, stats } = await crawl(site.origin, {}, limits({ maxPages: 300 }));
  expect([reason, stats.skipped.trap > 0]).toEqual(["completed", true]);
});

const calendar = () =>
  serve({
    "/": html("", ...times(8, (n) => `/cal?m=${n}`), "/about"),
    "*": ({ url }) => html("", `/cal?m=${Number(url.split("=")[1] ?? 0) + 8}`),
  });

test("a cap is exact across a resume, and the largest patterns are told", async () => {
  const { origin } = await calendar();
  const dir = scratch();
  const first = await crawl(origin, { maxPerPattern: 20 }, store(dir), limits({ maxPages: 12 }));
  const second = await crawl(origin, { maxPerPattern: 20 }, store(dir));
  expect([new Set([...first.paths, ...second.paths]).size, second.reason]).toEqual([22, "max-per-pattern"]);
  expect(second.largest).toMatchObject([{ pattern: `${origin}/cal?m=*`, pages: 20, skipped: 8 }]);
});

test("a pattern that takes over is named once, also across a resume", async () => {
  const { origin } = await calendar();
  const dir = scratch();
  const warnings = [];
  for (const maxPages of [600, 1050, 1100])
    warnings.push((await crawl(origin, {}, store(dir), limits({ maxPages }))).warnings);
  expect(warnings).toEqual([[], [expect.stringMatching(/cal\?m=\*.*--max-per-pattern 1000/)], []]);
}, 60_000);

test("a crawl that began without guards repeats no page when it goes on with them", async () => {
  const site = await serve({ "*": html("", "/a?utm_source=x", "/b") });
  const dir = scratch();
  const first = await crawl(site.origin, false, store(dir), limits({ maxPages: 2 }));
  expect([...first.paths, ...(await crawl(site.origin, {}, store(dir))).paths]).toEqual(["/", "/a?utm_source=x", "/b"]);
});

test.each([{ maxPerPattern: 0 }, { ignoreParams: ["a=1"] }, { ignoreParam: "a" }])("%j is refused", (options) => {
  expect(() => guards(options)).toThrow(/maxPerPattern|ignoreParams/);
});
