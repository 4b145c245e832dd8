import { html, pathsOf, recordingLogger, serve } from "../../../../test/support.ts";
import { defineSpider } from "../index.ts";

const run = (plugin) =>
  defineSpider({
    rules: [{ handler: "parse" }],
    handlers: { parse: ({ url }) => ({ url }) },
    plugins: [{ name: "seeds", ...plugin }],
    allowPrivate: true,
    logger: recordingLogger(),
  }).start();

test.each(["setup", "beforeCrawl"])(
  "a page that a plugin adds in %s is a start page, and sets the scope",
  async (hook) => {
    const other = await serve({ "*": html("Other") }, "127.0.0.2");
    const site = await serve({ "/": html("Home", "/a", `${other.origin}/b`), "/a": html("A") });
    const { items, stats } = await run({ [hook]: (context) => context.add(`${site.origin}/`) });
    expect([pathsOf(items), stats.skipped, other.hits]).toEqual([["/", "/a"], { offsite: 1 }, []]);
  },
);

test("a spider to which no plugin adds a page says what it lacks", async () => {
  await expect(run({ setup() {} })).rejects.toThrow(/needs something to start from/);
});
