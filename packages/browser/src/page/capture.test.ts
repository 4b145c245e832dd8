import { setTimeout as sleep } from "node:timers/promises";
import { describeWith } from "../../../../test/programs.ts";
import { render, running, typed } from "../../../../test/render.ts";
import { redirectTo, scratch, serve } from "../../../../test/support.ts";
import { browser } from "../index.ts";

const json = (value) => typed("application/json", JSON.stringify(value));

describeWith("chromium")("capture", () => {
  test("keeps JSON in the order of asking, through clicks, within its limit and from a cache", async () => {
    let answerFirst = () => {};
    const site = await serve({
      "/": `<button>More</button>${running(`let n = 0;
        for (const path of ["first", "moved", "guarded", "guarded", "html", "missing", "large"]) fetch("/api/" + path);
        fetch("/other"); const more = document.querySelector("button");
        more.onclick = () => { fetch("/api/page", { method: "POST", body: String(++n) }); more.disabled = n === 2 }`)}`,
      "/api/first": () => new Promise((resolve) => (answerFirst = resolve)).then(() => sleep(600, json(1))),
      "/api/moved": redirectTo("/elsewhere"),
      "/elsewhere": () => answerFirst() ?? json(2),
      "/api/guarded": typed("text/plain", ")]}',\n3"),
      "/api/html": "<p>",
      "/api/large": json("x".repeat(2000)),
      "/api/page": (request, response) => void request.pipe(response),
      "/other": json("no"),
    });
    const options = { capture: /\/api\//g, click: "button", maxBytes: 2000, settleMs: 400 };
    const handlers = { parse: ({ captured }) => ({ values: captured.map((each) => `${each.method} ${each.json}`) }) };
    const cacheDir = scratch("cache");
    for (let run = 0; run < 2; run++) {
      const { items, warnings } = await render([site.origin], options, { handlers, cacheDir });
      expect(items).toEqual([{ values: ["GET 1", "GET 2", "GET 3", "POST 1", "POST 2"] }]);
      expect(warnings.map((warning) => /not JSON|an error|limit of 2000/.exec(warning)?.[0]).sort()).toEqual([
        "an error",
        "limit of 2000",
        "not JSON",
      ]);
    }
    expect([site.hitsOn("/").length, site.hitsOn("/api/first").length]).toEqual([1, 1]);
  });
});

test("a bad pattern is named", () => {
  expect(() => browser({ capture: "(" })).toThrow(/capture must be a regular expression/);
});
