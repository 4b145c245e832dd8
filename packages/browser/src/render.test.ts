import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describeWith } from "../../../test/programs.ts";
import { serveProxy } from "../../../test/proxy.ts";
import { following, render, running, shown, typed } from "../../../test/render.ts";
import { listen, onCleanup, pathsOf, redirectTo, scratch, serve, times } from "../../../test/support.ts";
import { browser } from "./index.ts";

const asked = (site) => site.hits.map((hit) => hit.path).sort();

describeWith("chromium")("rendering", () => {
  test("gives the DOM as UTF-8, whatever the page's charset and coding", async () => {
    const latin = gzipSync(Buffer.from(`<meta charset="latin1">${running(`show("é")`)}`, "latin1"));
    const site = await serve({
      "/a": typed("text/html", latin, { "content-encoding": "gzip" }),
      "/b": typed("text/html", running(`show("é")`)),
    });
    const { items } = await render([`${site.origin}/a`, `${site.origin}/b`]);
    expect(items.map(shown)).toEqual([["é"], ["é"]]);
    for (const { headers } of items)
      expect([headers["content-type"], headers["content-encoding"]]).toEqual(["text/html; charset=utf-8", undefined]);
    expect(asked(site)).toEqual(["/a", "/b"]);
  });

  test("subrequests take the page's proxy and headers, follow redirects, and obey CORS", async () => {
    const proxy = await serveProxy();
    const other = await serve({
      "/closed": "secret",
      "/open": typed("text/plain", "open", { "access-control-allow-origin": "*" }),
    });
    const site = await serve({
      "/": running(`const get = (...args) => fetch(...args).then((r) => r.text()).then(show, () => show("refused"));
        get("/echo", { method: "PUT", body: "ü" }); get("${other.origin}/closed"); get("${other.origin}/open");
        import("/m.js").then((m) => show(m.default)); new Worker("/w.js").onmessage = (event) => show(event.data)`),
      "/echo": (request, response) => void request.pipe(response),
      "/m.js": redirectTo("/v2/m.js"),
      "/v2/m.js": typed("text/javascript", `export { default } from "./n.js"`),
      "/v2/n.js": typed("text/javascript", `export default "module"`),
      "/w.js": typed("text/javascript", `fetch("/word").then((r) => r.text()).then(postMessage)`),
      "/word": "worker",
    });
    const start = { url: site.origin, proxy: proxy.url, headers: { "x-token": "t" } };
    const { items } = await render([start], {}, { userAgent: "bot/1" });
    expect(shown(items[0]).sort()).toEqual(["module", "open", "refused", "worker", "ü"]);
    expect(proxy.asked).toHaveLength(site.hits.length + other.hits.length);
    expect(site.hitsOn("/echo")[0].headers).toMatchObject({
      "user-agent": "bot/1",
      "x-token": "t",
      referer: `${site.origin}/`,
    });
    expect(other.hits.map((hit) => hit.headers["x-token"])).toEqual([undefined, undefined]);
  });

  test("images, fonts, media, frames, pop-ups and downloads are not loaded, unless `block` allows", async () => {
    const site = await serve({
      "/": `<style>@font-face { font-family: f; src: url(/font) } body { font-family: f }</style>text<img src="/image">
        <video src="/video"></video><iframe src="/frame"></iframe><a download href="/file">f</a>
        <script>open("/popup"); document.querySelector("a").click()</script>`,
    });
    expect([pathsOf((await render([site.origin])).items), asked(site)]).toEqual([["/"], ["/"]]);
    await render([site.origin], { block: ["font", "media"] });
    expect(asked(site)).toEqual(["/", "/", "/image"]);
  });

  test("the browser makes no connection of its own", async () => {
    let contacts = 0;
    const port = await listen(createServer(() => contacts++));
    const udp = createSocket("udp4", () => contacts++).bind(0, "127.0.0.1");
    await once(udp, "listening");
    onCleanup(() => udp.close());
    const [tcpAt, udpAt] = [`127.0.0.1:${port}`, `127.0.0.1:${udp.address().port}`];
    const site = await serve({
      "/": `<link rel="preconnect" href="http://${tcpAt}"><link rel="prefetch" href="http://${tcpAt}/p">
        <script type="speculationrules">{ "prefetch": [{ "urls": ["/next"] }], "prerender": [{ "urls": ["/later"] }] }</script>
        ${running(`new WebSocket("ws://${tcpAt}"); new WebSocket("ws://localhost:${port}"); navigator.sendBeacon("http://${tcpAt}");
        new WebTransport("https://${udpAt}"); navigator.serviceWorker.register("/sw.js");
        const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:${udpAt}" },
          { urls: "turn:${tcpAt}?transport=tcp", username: "u", credential: "c" }] });
        peer.createDataChannel(""); peer.setLocalDescription();
        setTimeout(() => document.body.id = "done", 1500)`)}`,
    });
    const { items } = await render([site.origin], { waitFor: "#done" });
    expect([items.length, contacts, asked(site)]).toEqual([1, 0, ["/"]]);
  });

  test("a page's own navigation is a redirect, which guards see; pushState is none", async () => {
    const site = await serve({
      "/script": running(`location = "/a"`),
      "/form": `<form action="/b"><input name="q" value="1"></form>${running("document.forms[0].submit()")}`,
      "/refresh": `<meta http-equiv="refresh" content="0; url=/c">`,
      "/guarded": running(`location.replace("/private")`),
      "/push": running(`history.pushState(0, "", "/pushed")`),
      "/loop": running("location.reload()"),
      "*": "end",
    });
    const guard = {
      name: "guard",
      stage: "guard",
      fetch: async (request, next) => (request.url.endsWith("/private") ? { skip: "no" } : next(request)),
    };
    const urls = ["/script", "/form", "/refresh", "/guarded", "/push", "/loop"].map((path) => site.origin + path);
    const { items, stats } = await render(urls, {}, { plugins: [guard], maxRedirects: 1 });
    expect(pathsOf(items)).toEqual(["/a", "/b?q=1", "/c", "/push"]);
    expect([site.hitsOn("/private"), stats.failures]).toEqual([[], { CRAWL_TOO_MANY_REDIRECTS: 1 }]);
  });

  test("a form that a script posts is posted, past the guards and with its cookies, and a cache replays it", async () => {
    const form = (action) =>
      `<form method="post" action="${action}"><input name="q" value="é &"></form>${running("document.forms[0].submit()")}`;
    const echo = async (request) =>
      `[${request.headers["content-type"]}][${await text(request)}][${request.headers.cookie}][${request.headers.origin}]`;
    const site = await serve({
      "/self": (request) =>
        request.method === "POST" ? echo(request) : typed("text/html", form(""), { "set-cookie": "t=1" }),
      "/moves": form("/moved"),
      "/moved": redirectTo("/end"),
      "/end": ({ method }) => `[${method}]`,
      "/guarded": form("/private"),
    });
    const guard = {
      name: "guard",
      stage: "guard",
      fetch: async (request, next) => (request.url.endsWith("/private") ? { skip: "no" } : next(request)),
    };
    const options = { plugins: [guard], cacheDir: scratch("cache") };
    const urls = ["/self", "/moves", "/guarded"].map((path) => site.origin + path);
    const expected = [["GET"], ["application/x-www-form-urlencoded", "q=%C3%A9+%26", "t=1", site.origin]];
    for (let run = 0; run < 2; run++) {
      const { items, warnings } = await render(urls, {}, options);
      expect([items.map(shown).sort(), warnings]).toEqual([expected, []]);
    }
    expect(asked(site)).toEqual(["/end", "/guarded", "/moved", "/moves", "/self", "/self"]);
  });

  test("open shadow roots are read in the order in which they are shown, and can be waited for", async () => {
    const site = await serve({
      "/": `<x-card title=" </"><i slot="none">unused</i><u slot="b">1 &lt; 2</u>light</x-card><p id="closed"></p><script>
        const root = document.querySelector("x-card").attachShadow({ mode: "open" });
        root.innerHTML = '<style>b {}</style><h2><slot></slot></h2><div></div><slot name="c">fallback</slot>';
        document.querySelector("#closed").attachShadow({ mode: "closed" }).innerHTML = "secret";
        setTimeout(() => {
          root.querySelector("div").innerHTML = '<slot name="b"></slot>';
          root.querySelector("div").attachShadow({ mode: "open" }).innerHTML = "<b><slot></slot></b>";
        }, 700)</script>`,
    });
    const { items } = await render([site.origin], { waitFor: "x-card b" });
    expect(/<x-card.*?">(.*)<script>/s.exec(items[0].text)[1]).toBe(
      '<h2>light</h2><div><b><u slot="b">1 &lt; 2</u></b></div>fallback<i slot="none">unused</i></x-card><p id="closed"></p>',
    );
  });

  test("a script that sets a cookie and reloads gets in, and no other session does", async () => {
    const site = await serve({
      "/": ({ headers }) =>
        headers.cookie ? running("show(document.cookie)") : running(`document.cookie = "pass=é"; location.reload()`),
      "/other": running("show(document.cookie)"),
    });
    const handlers = following({ url: "/other", session: "b" });
    const { items } = await render([site.origin], {}, { handlers });
    expect(items.map(shown)).toEqual([["pass=é"], [""]]);
  });

  test("the jar, the document, scripts and subrequests each see the newest cookies", async () => {
    const setting = (cookies, body) => ({ headers: { "set-cookie": cookies }, body });
    const site = await serve({
      "/": setting(["kept=1", "script=1", "page=1", "gone=1"], "start"),
      "/page": setting(
        ["page=2", "api=1", "hidden=1; HttpOnly"],
        running(
          `show(document.cookie); document.cookie = "script=2"; fetch("/api").then(() => document.cookie = "gone=; max-age=0")`,
        ),
      ),
      "/api": setting(["api=2"], ""),
      "/end": "end",
    });
    const handlers = following({ url: "/page", render: true }, "/end");
    const { items } = await render([site.origin], { all: false }, { handlers });
    const sorted = (cookies) => cookies.split("; ").sort().join(" ");
    expect(sorted(shown(items[1])[0])).toBe("api=1 gone=1 kept=1 page=2 script=1");
    expect(sorted(site.hitsOn("/api")[0].headers.cookie)).toBe("api=1 gone=1 hidden=1 kept=1 page=2 script=2");
    expect(sorted(site.hitsOn("/end")[0].headers.cookie)).toBe("api=2 hidden=1 kept=1 page=2 script=2");
  });

  test("a page that rewrites itself is read, and one that leaves for about:blank fails", async () => {
    const site = await serve({
      "/write": running(`onload = () => setTimeout(() => document.write("[written]"))`),
      "/blank": running(`location = "about:blank"`),
    });
    const { items, stats } = await render([`${site.origin}/write`, `${site.origin}/blank`]);
    expect([items.map(shown), stats.failures]).toEqual([[["written"]], { CRAWL_RENDER_FAILED: 1 }]);
  });

  test("a page that hangs, lacks its selector or grows too large fails alone", async () => {
    const site = await serve({
      "/loop": running("for (;;);"),
      "/large": running(`show("x".repeat(5000))`),
      "/late": running(`alert("!"); setTimeout(() => { show("late"); document.body.id = "late" }, 600)`),
      "*": "plain",
    });
    const at = (path, options) => ({ url: site.origin + path, ...options });
    const { items, failures } = await render(
      [
        at("/loop"),
        at("/never", { render: { waitFor: "#no" } }),
        at("/large", { maxBytes: 1000 }),
        at("/bad", { render: { waitFor: "a[[" } }),
        at("/late", { render: { waitFor: "#late" } }),
      ],
      { timeoutMs: 8000, poolSize: 3 },
    );
    expect(items.map(shown)).toEqual([["late"]]);
    expect(
      Object.fromEntries(failures.map(({ url, error }) => [new URL(url).pathname, `${error.code} ${error.message}`])),
    ).toEqual({
      "/loop": expect.stringMatching(/^CRAWL_RENDER_TIMEOUT .*timeoutMs.*busy/),
      "/never": expect.stringMatching(/^CRAWL_RENDER_TIMEOUT .*"#no" \(waitFor/),
      "/large": expect.stringMatching(/^CRAWL_TOO_LARGE .*1000/),
      "/bad": expect.stringMatching(/^CRAWL_BAD_OPTION .*not a CSS selector/),
    });
  });

  test("pages and their subrequests are bounded, and a request that never ends holds nothing up", async () => {
    let [active, most] = [0, 0];
    const site = await serve({
      "/a": running(`for (let n = 0; n < 12; n++) fetch("/slow?" + n)`),
      "/b": running(`for (let n = 12; n < 24; n++) fetch("/slow?" + n); fetch("/never"); fetch("/broken")`),
      "/never": () => {},
      "/broken": (request) => void request.socket.destroy(),
      "*": async () => {
        most = Math.max(most, ++active);
        await sleep(300);
        active--;
        return "";
      },
    });
    const { items, warnings } = await render(
      [`${site.origin}/a`, `${site.origin}/b`],
      { poolSize: 1 },
      { timeoutMs: 600_000 },
    );
    expect([items.length, most]).toEqual([2, 6]);
    expect(asked(site)).toEqual(expect.arrayContaining(times(24, (n) => `/slow?${n}`)));
    expect(warnings).toEqual([expect.stringMatching(/1 of the page's own requests failed.*\/broken/)]);
  });
});

test("only the HTML pages that ask for it need a browser", async () => {
  const site = await serve({
    "/json": typed("application/json", "{}"),
    "/gone": { status: 404, body: "<p>" },
    "*": "<p>",
  });
  const at = (path, options) => ({ url: site.origin + path, render: true, ...options });
  const urls = [
    at("/json"),
    at("/gone"),
    at("/off", { render: false }),
    at("/side", { auxiliary: true }),
    at("/stream", { stream: true }),
    at("/on"),
  ];
  const { items, failures } = await render(urls, { all: false, executablePath: "no-such-browser" });
  expect(pathsOf(items)).toEqual(["/json", "/off", "/side", "/stream"]);
  expect(failures.map(({ reason }) => reason).sort()).toEqual([
    "HTTP 404 Not Found",
    expect.stringMatching(/no-such-browser.*Install Chromium/),
  ]);
});

test("a missing browser or a bad option is an error before the first request", async () => {
  const site = await serve({});
  await expect(render([site.origin], { executablePath: "no-such-browser" })).rejects.toThrow(
    /Install Chromium.*--browser-path/,
  );
  expect(site.hits).toEqual([]);
  expect(() => browser({ action: "a", actions: { b() {} } })).toThrow(/actions \(b\), not "a"/);
  expect(() => browser({ poolSize: 0 })).toThrow(/poolSize must be/);
  expect(() => browser({ block: ["images"] })).toThrow(/block must be .*image, font/);
});
