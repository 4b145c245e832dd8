import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describeWith } from "../../../../test/programs.ts";
import { recordingLogger, redirectTo, scratch, serve } from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";

const PASSWORD = "s3cret &é";
const built = (markup, script = "") => `<div id="app"></div><script>app.innerHTML = '${markup}'; ${script}</script>`;
const INPUTS = '<input name="user"><input name="pass" type="password"><button>Sign in</button>';
/** Two steps, inputs with no names, no form, and a request by script. */
const APP = built(
  '<input type="email" autocomplete="username"><button>Next</button>',
  `const [value, button] = [() => app.firstChild.value, () => app.querySelector("button")];
  button().onclick = () => { const user = value(); app.innerHTML = '<input type="password"><button>Log in</button><p role="alert"></p>';
    button().onclick = async () => { const { ok } = await fetch("/session", { method: "POST", body: new URLSearchParams({ user, pass: value() }) });
      if (ok) { document.cookie = "seen=1"; app.innerHTML = "Welcome" } else app.lastChild.append("Wrong password") } }`,
);

async function signIn(loginPage, { pass = PASSWORD, ...options } = {}, routes = {}) {
  const site = await serve({
    "/robots.txt": "",
    "/login": loginPage,
    async "/session"(request) {
      const sent = new URLSearchParams(await text(request));
      const isRight = sent.get("user") === "demo" && sent.get("pass") === PASSWORD;
      return isRight
        ? { status: 303, headers: { location: "/home", "set-cookie": "sid=1; HttpOnly" } }
        : { status: 401 };
    },
    "*": ({ headers }) => (headers.cookie?.includes("sid=1") ? `<h1>${headers.cookie}</h1>` : redirectTo("/login")),
    ...routes,
  });
  const logger = recordingLogger();
  const { items, failure } = await defineSpider({
    startUrls: [`${site.origin}/members`],
    login: { url: "/login", fields: { user: "demo", pass } },
    render: { auto: true },
    handlers: { parse: (page) => ({ cookies: page.field("h1") }) },
    logger,
    handleSignals: false,
    ...options,
  }).start();
  return { site, failure, warnings: logger.warnings, cookies: [...items].map(({ cookies }) => cookies) };
}

test("without rendering, a form that a script builds is an error that names the flag", async () => {
  expect((await signIn(APP, { render: false })).failure).toMatch(/no form with a password.*--render-auto/);
});

describeWith("chromium")("a log-in form that a script builds", () => {
  test("is sent by its script, the plain requests get its cookies, and no cache has the password", async () => {
    const cacheDir = scratch("cache");
    const { failure, cookies, warnings } = await signIn(APP, { cacheDir });
    expect([failure, cookies, warnings]).toEqual([undefined, ["sid=1; seen=1"], []]);
    const entries = readdirSync(cacheDir, { recursive: true }).filter((name) => name.length > 2);
    expect(entries.map((name) => readFileSync(join(cacheDir, name), "utf8")).join()).not.toMatch(/session|s3cret/);
  });

  test("is posted as a form", async () => {
    const { failure, cookies } = await signIn(built(`<form method="post" action="/session">${INPUTS}</form>`));
    expect([failure, cookies]).toEqual([undefined, ["sid=1"]]);
  });

  test("is sent once if it is refused, and the site's words are given", async () => {
    const { site, failure } = await signIn(APP, { pass: "other" });
    expect([failure, site.hitsOn("/session").length]).toEqual([
      expect.stringMatching(/HTTP 401 \("Wrong password"\)/),
      1,
    ]);
  });

  test("may not put the password in a URL", async () => {
    const { site, failure } = await signIn(built(`<form action="/session">${INPUTS}</form>`));
    expect([failure, site.hits.map(({ path }) => path)]).toEqual([
      expect.stringMatching(/password in a URL/),
      ["/login"],
    ]);
  });

  test("may not have its values redirected to another origin", async () => {
    const other = await serve({ "*": { headers: { "access-control-allow-origin": "*" } } });
    const { failure } = await signIn(APP, {}, { "/session": redirectTo(other.origin, 307) });
    expect([failure, other.hits]).toEqual([expect.stringMatching(/redirects the log-in's values/), []]);
  });
});
