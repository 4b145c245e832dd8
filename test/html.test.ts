import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { defineSpider } from "@crawl/spider";
import { node } from "./command.ts";
import { recordingLogger, serve } from "./support.ts";

test("@crawl/html loads the Markdown writer only when a field first uses it", async () => {
  const program = `const { compileFields } = await import("@crawl/html");
    const inspector = new (await import("node:inspector")).Session();
    let loaded = false;
    inspector.connect();
    inspector.on("Debugger.scriptParsed", ({ params }) => (loaded ||= params.url.endsWith("/dist/markdown.js")));
    inspector.post("Debugger.enable");
    const read = (selector) => [compileFields({ a: { selector } })({ body: "<p><b>x</b>" }).a, loaded];
    console.log(JSON.stringify([read("p"), read("p::markdown")].flat()));`;
  const { items, stderr } = await node(["--input-type=module", "-e", program], { cwd: resolve(".") });
  expect([items, stderr]).toEqual([[["x", false, "**x**", true]], ""]);
});

test("a crawl sends a multipart form in its page's charset, and no body after a 303", async () => {
  const sent = [];
  const record = (reply) => async (request) => {
    sent.push((await buffer(request)).toString("latin1"));
    return reply;
  };
  const site = await serve({
    "/": {
      headers: { "content-type": "text/html; charset=windows-1252" },
      body: "<form method=post enctype=multipart/form-data action=post><input name=q></form>",
    },
    "/post": record({ status: 303, headers: { location: "/done" } }),
    "/done": record("ok"),
  });
  const handlers = { parse: (page) => page.submit("form", { fields: { q: "é€東" }, handler: null }) };
  await defineSpider({ startUrls: [site.origin], handlers, logger: recordingLogger(), handleSignals: false }).start();
  expect(sent).toEqual([expect.stringContaining('name="q"\r\n\r\n\xE9\x80&#26481;\r\n'), ""]);
});
