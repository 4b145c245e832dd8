import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { BIN, node } from "../../../../test/command.ts";
import { startRedis } from "../../../../test/redis-server.ts";
import { html, pathsOf, recordingLogger, redirectTo, scratch, serve, times } from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";

const PASS = "made up&é";
const LOGIN = { url: "/login", fields: { user: "demo", pass: PASS } };
const PAGES = ["/", ...times(12, (n) => `/p/${n}`)].sort();
const INPUTS = "<input name=user><input type=password name=pass>";
const FORM_PAGE = { body: `<!doctype html><form method=post>${INPUTS}</form>` };

/** Like PHP, it gives a new session to whoever has none. One that is signed in lasts for `site.lasts` pages. */
async function serveMembers({ lasts = Infinity, turnAway = redirectTo("/login?next=/") } = {}) {
  const left = new Map();
  let sessions = 0;
  const idOf = ({ headers }) => /sid=(\d+)/.exec(headers.cookie ?? "")?.[1];
  const withSession = (reply, id) => ({ ...reply, headers: { ...reply.headers, "set-cookie": `sid=${id}; Path=/` } });
  const site = await serve({
    "/robots.txt": "",
    "/login": () => {
      const register = `<form method=post action=/register>${INPUTS}<input type=password name=again></form>`;
      const form = `<form method=post action=/session><input type=hidden name=token value=${++sessions}>${INPUTS}</form>`;
      return withSession({ body: `<form><input name=q></form>${register}${form}` }, sessions);
    },
    "/session": async (request) => {
      const form = new URLSearchParams(await text(request));
      if (form.get("token") !== idOf(request) || form.get("pass") !== PASS) return redirectTo("/login");
      left.set(String(++sessions), site.lasts);
      return withSession(redirectTo("/welcome"), sessions);
    },
    "*": (request) => {
      if (request.url === "/welcome") return "<form method=post><input type=password name=pass></form>";
      const id = idOf(request);
      if (!(left.get(id) > 0)) return withSession(turnAway, ++sessions);
      left.set(id, request.url === "/logout" ? 0 : left.get(id) - 1);
      return withSession({ body: html("Page", "/logout", ...PAGES) }, id);
    },
  });
  return Object.assign(site, { lasts, forget: () => left.clear(), logins: () => site.hitsOn("/session").length });
}

const start = (site, options) =>
  defineSpider({
    startUrls: [site.origin],
    login: LOGIN,
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse: (page) => ({ url: page.url, title: page.css("h1").text() }) },
    logger: recordingLogger(),
    retryDelayMs: 1,
    ...options,
  }).start();

test("it posts the right form before anything else, and does not follow the link out", async () => {
  const site = await serveMembers();
  expect(pathsOf((await start(site)).items)).toEqual(PAGES);
  expect(site.hits.slice(0, 4).map(({ path }) => path)).toEqual(["/login", "/session", "/welcome", "/robots.txt"]);
  expect([site.logins(), site.hitsOn("/logout")]).toEqual([1, []]);
});

test.each([
  ["a redirect", undefined],
  ["a 403 with the form", { status: 403, body: `<form>${INPUTS}</form>` }],
  ["the form in place of the page", FORM_PAGE],
])("a session that lapses with %s is renewed once each time, and no page is lost", async (_, turnAway) => {
  const site = await serveMembers({ lasts: 2, turnAway });
  const { items, stats } = await start(site, { cacheDir: scratch() });
  expect([pathsOf(items), stats.failed, site.logins()]).toEqual([PAGES, 0, 7]);
});

test("a function that posts the values itself has the form recognised too", async () => {
  const site = await serveMembers({ lasts: 5, turnAway: FORM_PAGE });
  const form = site.routes["/login"];
  site.routes["/login"] = () => {
    const { headers, body } = form();
    return { headers, body: body.slice(body.lastIndexOf("<form")) };
  };
  async function login({ fetch }) {
    const [, token] = /value=(\d+)/.exec(Buffer.from((await fetch("/login")).body));
    await fetch({ url: "/session", form: { token, ...LOGIN.fields } });
  }
  const { items } = await start(site, { login });
  expect([items.filter(({ title }) => title === "Page").length, site.logins()]).toEqual([13, 3]);
});

test("a form beside a way to sign out, or one to change the password, is no lapse", async () => {
  const site = await serveMembers();
  site.routes["/p/1"] = html("Sidebar", "/logout") + FORM_PAGE.body;
  site.routes["/p/2"] = "<form><input name=user><input type=password name=pass><input type=password name=new></form>";
  expect([pathsOf((await start(site)).items), site.logins()]).toEqual([PAGES, 1]);
});

test("pages that show the form even after signing in are kept, after a few log-ins", async () => {
  const site = await serveMembers();
  for (const n of times(12)) site.routes[`/p/${n}`] = FORM_PAGE;
  expect([pathsOf((await start(site)).items), site.logins()]).toEqual([PAGES, 5]);
});

test("the form in place of a file is a lapse too, and any other page there is a failure", async () => {
  const [site, files] = [await serveMembers({ lasts: 1, turnAway: FORM_PAGE }), scratch()];
  const members = site.routes["*"];
  site.routes["/a.pdf"] = (request) => (members(request).body === FORM_PAGE.body ? FORM_PAGE : "%PDF-");
  site.routes["/b.pdf"] = "<!doctype html>Are you a robot?";
  const parse = (page) => ({ paths: page.download(["/a.pdf", "/b.pdf"]) });
  const { items, stats } = await start(site, { files, rules: [], handlers: { parse } });
  expect([...items]).toEqual([{ paths: [expect.stringMatching(/^a-\w+\.pdf$/), null] }]);
  expect([stats.failures, site.logins()]).toEqual([{ CRAWL_NOT_A_FILE: 1 }, 2]);
});

test("a site that never lets the crawl in is given up on", async () => {
  const site = await serveMembers({ lasts: 0 });
  const { reason, stats } = await start(site, { startUrls: PAGES.map((path) => site.origin + path) });
  expect([reason, stats.failures, site.logins()]).toEqual(["no-pages", { CRAWL_LOGIN: 13 }, 5]);
});

test("pages that this user may not see fail alone, and a real lapse is still noticed", async () => {
  const site = await serveMembers();
  for (const n of times(6)) site.routes[`/p/${n}`] = redirectTo("/login");
  const onItem = ({ url }) => url.endsWith("/p/8") && site.forget();
  const { items, stats } = await start(site, {
    concurrency: 1,
    onItem,
    startUrls: ["/", ...times(12, (n) => `/p/${n}`)].map((path) => site.origin + path),
  });
  expect([items.length, stats.failed, site.logins()]).toEqual([7, 6, 6]);
});

test("a log-in that is refused mid-crawl stops the run, which can be resumed", async () => {
  const [site, stateDir] = [await serveMembers({ lasts: 5 }), scratch()];
  const accept = site.routes["/session"];
  site.routes["/session"] = (request) => (site.logins() === 2 ? { status: 403 } : accept(request));
  expect(await start(site, { stateDir })).toMatchObject({
    reason: "login",
    failure: expect.stringMatching(/HTTP 403/),
  });
  expect(pathsOf((await start(site, { stateDir })).items)).toEqual(PAGES);
});

test("a resumed session that was shown no form still knows the form when it lapses", async () => {
  const [site, stateDir] = [await serveMembers({ lasts: 8, turnAway: FORM_PAGE }), scratch()];
  await start(site, { stateDir, maxPages: 3 });
  const [form, asked] = [site.routes["/login"], site.hitsOn("/login").length];
  site.routes["/login"] = () => (site.hitsOn("/login").length === asked + 1 ? redirectTo("/") : form());
  const { items } = await start(site, { stateDir });
  expect([items.filter(({ title }) => title === "Page").length, site.logins()]).toEqual([13, 2]);
});

test("a resumed session that is shown no form goes on", async () => {
  const [site, stateDir] = [await serveMembers(), scratch()];
  await start(site, { stateDir, maxPages: 3 });
  site.routes["/login"] = redirectTo("/");
  expect([pathsOf((await start(site, { stateDir })).items), site.logins()]).toEqual([PAGES, 1]);
});

test("cookies that the cache replays do not replace the new session's", async () => {
  const [site, cacheDir] = [await serveMembers(), scratch()];
  await start(site, { cacheDir, maxPages: 3 });
  site.forget();
  expect([pathsOf((await start(site, { cacheDir })).items), site.logins()]).toEqual([PAGES, 2]);
});

test("a cached redirect to the log-in page is not replayed, even further along a chain", async () => {
  const site = await serveMembers();
  site.routes["/old"] = () => {
    if (site.logins() === 1) site.forget();
    return redirectTo("/p/1");
  };
  const { items } = await start(site, { startUrls: [`${site.origin}/old`], rules: [], cacheDir: scratch() });
  expect(pathsOf(items)).toEqual(["/p/1"]);
});

test.each([undefined, FORM_PAGE])("an incremental crawl reports no change for a lapse", async (turnAway) => {
  const site = await serveMembers({ lasts: 4, turnAway });
  const options = { stateDir: scratch(), incremental: true };
  expect([(await start(site, options)).items.length, (await start(site, options)).items.length]).toEqual([13, 0]);
});

test("workers sign in side by side", async () => {
  const [site, { url }] = [await serveMembers({ lasts: 6 }), await startRedis()];
  // All get the form at once, each with a cookie that its token depends on.
  const form = site.routes["/login"];
  const waiting = [];
  site.routes["/login"] = () => {
    const { headers, body } = form();
    const location = `/login?n=${site.hits.length}`;
    site.routes[location] = async () => {
      if (waiting.length < 3) await new Promise((go) => waiting.push(go) === 3 && waiting.map((each) => each()));
      return body;
    };
    return { status: 302, headers: { ...headers, location } };
  };
  const runs = await Promise.all(times(3, () => start(site, { redis: { url, job: "members" } })));
  expect([pathsOf(runs.flatMap(({ items }) => items)), runs.flatMap(({ failure }) => failure ?? [])]).toEqual([
    PAGES,
    [],
  ]);
});

test("rendered pages are signed in too", async () => {
  const site = await serveMembers({ lasts: 2 });
  const { items } = await start(site, { render: true, maxPages: 4 });
  expect(items.map(({ title }) => title)).toEqual(times(4, () => "Page"));
}, 60_000);

test("a function signs in, and again after a lapse", async () => {
  const site = await serveMembers({ lasts: 5 });
  async function login({ fetch }) {
    const token = /value=(\d+)/.exec(Buffer.from((await fetch("/login")).body))[1];
    await fetch({ url: "/session", form: { token, pass: PASS } });
  }
  expect(pathsOf((await start(site, { login })).items)).toEqual(PAGES);
});

test("start URLs may come one by one", async () => {
  const site = await serveMembers();
  const startUrls = [site.origin].values();
  expect((await start(site, { startUrls, login: { ...LOGIN, url: `${site.origin}/login` } })).items).toHaveLength(13);
});

test("a log-in page that is down for a moment is tried again", async () => {
  const site = await serveMembers();
  const form = site.routes["/login"];
  site.routes["/login"] = () => (site.hits.length === 1 ? { status: 503 } : form());
  expect((await start(site)).items).toHaveLength(13);
});

test.each([
  ["/login", `<form action=/session>${INPUTS}</form>`, /would put the password in a URL/],
  ["/login", "<form method=post><input name=name><input type=password name=pw></form>", /Its form has name, pw/],
  ["/login", "<div id=app></div>", /no form with a password/],
  ["/session", { status: 401 }, /HTTP 401/],
  ["/session", "Wrong password", /refused it/],
  ["/session", `<p class=error>No demo has ${PASS}</p><form>${INPUTS}</form>`, /\("No \*\*\* has \*\*\*"\)/],
])("%s giving %j stops the run with the reason", async (path, reply, message) => {
  const site = await serveMembers();
  site.routes[path] = reply;
  expect([(await start(site)).failure, site.logins()]).toEqual([
    expect.stringMatching(message),
    path === "/login" ? 0 : 1,
  ]);
});

test.each([
  ["another port", "http", "127.0.0.1"],
  ["another host, even over https", "https", "localhost"],
])("the values follow no redirect to %s", async (_, scheme, host) => {
  const [site, other] = [await serveMembers(), await serve({})];
  site.routes["/session"] = redirectTo(`${scheme}://${host}:${new URL(other.origin).port}`, 307);
  expect([(await start(site)).failure, other.hits]).toEqual([expect.stringMatching(/not sent/), []]);
});

test("a form that posts to another site is sent, with one warning that names it", async () => {
  const [site, logger] = [await serveMembers({ lasts: 5 }), recordingLogger()];
  const other = await serve({ "/session": site.routes["/session"], "/welcome": "" });
  const form = site.routes["/login"];
  site.routes["/login"] = () => {
    const { headers, body } = form();
    return { headers, body: body.replace("/session", `${other.origin}/session`) };
  };
  expect(pathsOf((await start(site, { logger })).items)).toEqual(PAGES);
  expect(logger.warnings).toEqual([expect.stringContaining(`posts to another site, ${other.origin},`)]);
});

const NEWSLETTER = "<form method=post action=/list><input name=user><button>Subscribe</button></form>";

/** Asks for the name at /login, and then for the password. */
async function serveTwoSteps(options) {
  const site = await serveMembers(options);
  const form = site.routes["/login"];
  const nameForm = "<form method=post action=/who><input name=user><input type=checkbox name=keep></form>";
  site.routes["/login"] = NEWSLETTER + nameForm;
  site.routes["/welcome"] = "";
  site.routes["/who"] = async (request) => {
    if ((await text(request)) !== "user=demo") return `<p class=error>No such user</p>${nameForm}`;
    const { headers, body } = form();
    return { headers, body: body.replaceAll("<input name=user>", "") };
  };
  return site;
}

test("a log-in in two steps sends each form only what it asks for, and again after a lapse", async () => {
  const site = await serveTwoSteps({ lasts: 5 });
  const { items } = await start(site);
  expect([pathsOf(items), site.logins(), site.hitsOn("/list")]).toEqual([PAGES, 3, []]);
});

test.each([
  [{ user: "nobody", pass: PASS }, /did not accept user: the site asked for the name again \("No such user"\)/],
  [{ user: "demo", pass: "wrong" }, /did not accept the values: the site asked for the name again/],
  [{ user: "demo", password: PASS }, /no value is given for the password/],
])("a log-in in two steps with %j stops the run with the reason", async (fields, message) => {
  expect((await start(await serveTwoSteps(), { login: { ...LOGIN, fields } })).failure).toMatch(message);
});

test("a session that is still signed in sends no form of the page that it is sent on to", async () => {
  const [site, stateDir] = [await serveTwoSteps(), scratch()];
  await start(site, { stateDir, maxPages: 3 });
  site.routes["/login"] = redirectTo("/profile");
  site.routes["/profile"] = "<form method=post action=/rename><input name=user></form>";
  expect([pathsOf((await start(site, { stateDir })).items), site.hitsOn("/rename")]).toEqual([PAGES, []]);
});

test.each([
  [{ cookies: false }, /needs cookies/],
  [{ login: { url: "/login" } }, /\{ url, fields \}/],
  [{ login: { url: "/login", fields: { pass: "env:CRAWL_UNSET" } } }, /CRAWL_UNSET, which is unset/],
])("%j is refused before any request", async (options, message) => {
  const site = await serveMembers();
  await expect(start(site, options)).rejects.toThrow(message);
  expect(site.hits).toEqual([]);
});

test("the command writes the password nowhere, and exits 1 if it is wrong", async () => {
  const [site, cwd] = [await serveMembers({ lasts: 3 }), scratch()];
  const flags = "--login /login --login-field user=demo --login-field pass=env:PASS -v --max-pages 8";
  const kept = "--state s --cache c --report r.html --stats s.json --skipped s.jsonl -o items.jsonl";
  const run = (pass, more) => node([BIN, site.origin, ...`${flags} ${more}`.split(" ")], { cwd, env: { PASS: pass } });
  const [good, bad] = [await run(PASS, kept), await run("made up too", "--from links")];
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect([good.code, bad.code, bad.stdout]).toEqual([0, 1, ""]);
  expect([good.stderr, bad.stderr, ...written].filter((each) => /made.{1,3}up/.test(each))).toEqual([]);
}, 30_000);
