import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, serve } from "../../../../test/support.ts";

test("a log-in by POST holds for its own session only", async () => {
  const site = await serve({
    "/login": ({ headers }) => ({
      status: 303,
      headers: {
        location: "/me",
        "set-cookie": [`user=${headers["x-user"]}`, "tmp=1; Max-Age=0", "far=1; Domain=other.test"],
      },
    }),
    "*": ({ url, headers }) => `${url} ${headers.cookie}`,
  });
  function parse(page) {
    if (page.request.session) page.follow(["/orders", { url: "/public", session: "" }]);
    return Buffer.from(page.body).toString();
  }
  const logIns = ["ann", "bob"].map((name) => ({
    url: `${site.origin}/login`,
    method: "POST",
    session: name,
    headers: { "x-user": name },
  }));
  const { items } = await crawlWith(logIns, { handlers: { parse } });
  expect(items.sort()).toEqual([
    "/me user=ann",
    "/me user=bob",
    "/orders user=ann",
    "/orders user=bob",
    "/public undefined",
  ]);
});

test("a given Cookie header is sent beside the jar's, and cookies can be turned off", async () => {
  const site = await serve({ "/": { headers: { "set-cookie": "b=new" }, body: html("", "/next") }, "/next": "" });
  const { items } = await crawlWith(site.origin, { headers: { cookie: "a=1; b=old" } });
  await crawlWith(site.origin, { cookies: false });
  expect([pathsOf(items), site.hitsOn("/next").map((hit) => hit.headers.cookie)]).toEqual([
    ["/", "/next"],
    ["a=1; b=new", undefined],
  ]);
});

test("a file on another origin gets none of the session's cookies", async () => {
  const other = await serve({ "*": "" });
  const site = await serve({ "/": { headers: { "set-cookie": "a=1" } }, "*": "" });
  const files = [site, other].map(({ origin }) => ({ url: `${origin}/file`, resource: true, handler: null }));
  await crawlWith(site.origin, { handlers: { parse: (page) => page.follow(files) } });
  expect([site, other].map(({ hitsOn }) => hitsOn("/file")[0].headers.cookie)).toEqual(["a=1", undefined]);
});

test.each([
  ["/", "a=1; Path=/caf%C3%A9", "/caf%C3%A9/x", true],
  ["/", "a=1; Path=/caf%c3%a9", "/caf%C3%A9/%E9", true],
  ["/", "a=1; Path=/my%20shop", "/my%20shop", true],
  ["/", "a=1; Path=/100%25", "/100%25/x", true],
  ["/", "a=1; Path=/%E9", "/%E9/x", true],
  ["/caf%C3%A9/", "a=1", "/caf%C3%A9/x", true],
  ["/", "a=1; Path=/a%2Fb", "/a/b", false],
  ["/", "a=1; Path=/%2541", "/A", false],
])("a cookie that %s sets as %s goes to %s: %s", async (start, cookie, path, isSent) => {
  const site = await serve({ [start]: { headers: { "set-cookie": cookie }, body: html("", path) }, "*": "" });
  await crawlWith(site.origin + start);
  expect(site.hitsOn(path)[0].headers.cookie).toBe(isSent ? "a=1" : undefined);
});

test("a plugin can put cookies in the jar", async () => {
  const site = await serve({ "/": "" });
  const beforeCrawl = ({ emit }) =>
    new Promise((waitFor) => emit("setCookies", { url: site.origin, lines: ["a=1", "b=2"], waitFor }));
  await crawlWith(site.origin, { plugins: [{ name: "given", beforeCrawl }] });
  expect(site.hits[0].headers.cookie).toBe("a=1; b=2");
});
