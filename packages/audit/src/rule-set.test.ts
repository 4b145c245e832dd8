import { defineAudit } from "@crawl/jobs";
import { audited, links, sound } from "../../../test/audit.ts";
import { recordingLogger, scratch, serve } from "../../../test/support.ts";

const WORDS = { why: "It matters.", how: "Mend it." };
const providing = (auditRules) => ({ plugins: [{ name: "house", provides: { auditRules } }] });
const noMugs = {
  severity: "error",
  ...WORDS,
  checkPage: async (page) => page.css("h1").text() === "Mug" && "Offers a mug",
};
const shop = () =>
  serve({ "/": sound("Home", links("/mug", "/pot")), "/mug": sound("Mug"), "/pot": sound("Pot", "<h1>2</h1>") });

test("a plugin's rules count in the verdict, in ignore and in a baseline, and errors come first", async () => {
  const { origin } = await shop();
  const run = (options) => audited(origin, options, providing({ "no-mugs": noMugs }));
  const { items, passed, found } = await run();
  expect([passed, found()]).toEqual([false, ["no-mugs /mug", "h1-multiple /pot"]]);
  expect(items[0]).toMatchObject({ severity: "error", detail: "Offers a mug", from: [`${origin}/`], count: 1 });
  expect([(await run({ baseline: items })).passed, (await run({ ignore: [{ rule: "no-mugs" }] })).errors]).toEqual([
    true,
    [],
  ]);
});

test("checkSite gets the graph", async () => {
  async function* checkSite({ pages, links, isWhole }) {
    const linking = new Set();
    for await (const { from } of links()) linking.add(from);
    for (const { url, title } of pages()) if (isWhole && !linking.has(url)) yield { url, detail: `${title} ends` };
  }
  const { items } = await audited(
    (await shop()).origin,
    {},
    providing({ end: { severity: "error", ...WORDS, checkSite } }),
  );
  expect(items.slice(0, 2).map(({ detail, count }) => [detail, count])).toEqual([
    ["Mug ends", 1],
    ["Pot ends", 1],
  ]);
});

test("a plugin can make a built-in warning an error", async () => {
  const { errors } = await audited(
    (await shop()).origin,
    {},
    providing({ "h1-multiple": { severity: "error", ...WORDS } }),
  );
  expect(errors).toEqual(["h1-multiple /pot"]);
});

test("a check that throws is a finding, and the crawl goes on", async () => {
  const checkPage = ({ url }) => (url.endsWith("/") ? JSON.parse("{") : undefined);
  const rules = { a: { ...noMugs, checkPage }, b: { severity: "error", ...WORDS, checkSite: () => ["/mug"] } };
  const { items, found } = await audited((await shop()).origin, {}, providing(rules));
  expect([found(), items[1].detail]).toEqual([
    ["a /", "b /", "h1-multiple /pot"],
    expect.stringContaining("{ url, detail }"),
  ]);
});

test.each([
  [{ x: { ...noMugs, severity: "fatal" } }, "needs a severity"],
  [{ x: { severity: "error", ...WORDS, checkpage() {} } }, "checkPage or checkSite"],
  [{ "a b": noMugs }, "without spaces"],
])("the rule %j is refused before any request", async (rules, message) => {
  const site = await shop();
  await expect(audited(site.origin, {}, providing(rules))).rejects.toThrow(message);
  expect(site.hits).toEqual([]);
});

test("a resumed audit keeps what a rule found, and says which rule came late", async () => {
  const logger = recordingLogger();
  const job = defineAudit({ target: (await shop()).origin, stateDir: scratch("state"), logger, concurrency: 1 });
  await job.start({ maxPages: 2, ...providing({ "no-mugs": noMugs }) });
  const { items } = await job.start(providing({ "no-mugs": noMugs, late: noMugs }));
  expect([...items].map(({ rule }) => rule)).toEqual(["no-mugs", "h1-multiple"]);
  expect(logger.notes).toContain("Not checked: late on the pages that an earlier run read.");
});
