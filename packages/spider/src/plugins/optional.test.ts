import { describeWith } from "../../../../test/programs.ts";
import { recordingLogger, scratch, serve } from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";

const start = (options) => defineSpider({ logger: recordingLogger(), handleSignals: false, ...options }).start();

test("a rule that names no known action is an error before the first request", async () => {
  const site = await serve({});
  const options = { rules: [{ render: { action: "mor" } }], render: { all: false, actions: { more() {} } } };
  await expect(start({ startUrls: [site.origin], ...options })).rejects.toThrow(/\(more\), not "mor"/);
  expect(site.hits).toEqual([]);
});

describeWith("chromium")("with Chromium", () => {
  test("routes meet the scope's patterns, and an incremental crawl tells which has changed", async () => {
    const app = (price) => `<a href="#/a"></a><a href="#/b"></a><a href="#/admin"></a><h1></h1>
      <script>document.querySelector("h1").textContent = location.hash === "#/b" ? ${price} : location.hash</script>`;
    const site = await serve({ "/": app(1) });
    const options = {
      startUrls: [site.origin],
      rules: [{ handler: "parse", render: true }],
      deny: /#\/admin/,
      stateDir: scratch("state"),
      incremental: true,
      handlers: { parse: (page) => ({ route: new URL(page.url).hash, text: page.css("h1").text() }) },
    };
    const denied = [];
    const plugins = [{ name: "denied", on: { skip: ({ url, reason }) => reason === "filtered" && denied.push(url) } }];
    const { items } = await start({ ...options, plugins });
    expect([items.map(({ route }) => route).sort(), denied]).toEqual([["", "#/a", "#/b"], [`${site.origin}/#/admin`]]);
    site.routes["/"] = app(2);
    expect([...(await start(options)).items]).toEqual([{ route: "#/b", text: "2", change: "changed" }]);
  });
});
