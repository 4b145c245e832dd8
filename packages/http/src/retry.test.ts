import { politeness } from "@crawl/core";
import fc from "fast-check";
import { node } from "../../../test/command.ts";
import { crawlWith } from "../../../test/engine.ts";
import { html, pathsOf, scratch, serve, times } from "../../../test/support.ts";

const inTurn =
  (...replies) =>
  () =>
    replies.length > 1 ? replies.shift() : replies[0];

test("a passing error is retried with a growing wait, and a lasting one is not", async () => {
  const site = await serve({ "/flaky": inTurn({ status: 500 }, { status: 502 }, ""), "/down": { status: 500 } });
  const { items, stats } = await crawlWith(
    ["/flaky", "/down", "/missing"].map((path) => site.origin + path),
    { retryDelayMs: 100 },
  );
  expect([pathsOf(items), stats.retries, stats.failures]).toEqual([["/flaky"], 4, { "HTTP 404": 1, "HTTP 500": 1 }]);
  const [first, second, third] = site.hitsOn("/down").map((hit) => hit.at);
  expect([second - first >= 74, third - second >= 149]).toEqual([true, true]);
});

test.each([
  ["seconds", { "retry-after": "1" }, {}, 990],
  [
    "a date by the server's clock",
    { "retry-after": "Sat, 01 Jan 2000 00:00:01 GMT", date: "Sat, 01 Jan 2000 00:00:00 GMT" },
    {},
    990,
  ],
  ["a day, capped", { "retry-after": "86400" }, { maxRetryDelayMs: 200 }, 190],
  ["seconds, with no retry left", { "retry-after": "1" }, { retries: 0 }, 990],
])("Retry-After in %s holds the whole host", async (_, headers, options, atLeastMs) => {
  const site = await serve({ "*": inTurn({ status: 429, headers }, "") });
  await crawlWith([`${site.origin}/a`, `${site.origin}/b`], { ...options, plugins: politeness({ perHost: 1 }) });
  expect(site.hits[1].at - site.hits[0].at).toBeGreaterThan(atLeastMs);
});

test("isBlocked turns a ban page into a retry, and in the end a failure", async () => {
  const site = await serve({ "/once": inTurn("captcha", "fine"), "/always": "captcha" });
  const isBlocked = ({ body }) => Buffer.from(body).includes("captcha");
  const { items, stats } = await crawlWith([`${site.origin}/once`, `${site.origin}/always`], { isBlocked });
  expect([pathsOf(items), stats.failures]).toEqual([["/once"], { CRAWL_BLOCKED: 1 }]);
});

test("when a fifth of requests go wrong, each of 2,000 URLs is an item or a failure, never both or neither", async () => {
  const paths = times(2000, (n) => `/${n}`);
  const faults = [
    (response) => void response.socket.resetAndDestroy(),
    () => {},
    (response) => void response.writeHead(200, { "content-length": 99 }).write("cut", () => response.destroy()),
    () => ({ status: 500 }),
    () => ({ status: 503 }),
  ];
  const draws = fc.sample(fc.noBias(fc.array(fc.nat(24), { minLength: 8, maxLength: 8 })), {
    seed: 4,
    numRuns: paths.length,
  });
  const site = await serve({
    "*": ({ url }, response) => (faults[draws[url.slice(1)].shift()] ?? (() => html("")))(response),
  });
  const { items, failures, stats } = await crawlWith(
    paths.map((path) => site.origin + path),
    {
      timeoutMs: 500,
      plugins: politeness({ perHost: 32 }),
    },
  );
  expect(pathsOf([...items, ...failures])).toEqual(paths.sort());
  expect([stats.retries > 200, failures.length > 0, items.length > 1900]).toEqual([true, true, true]);
});

test.each(["Sat Jan  1 00:00:07 2000", "Saturday, 01-Jan-00 00:00:07 GMT"])(
  "%s is in GMT, in any zone",
  async (date) => {
    const headers = { "retry-after": date, date: "Sat, 01 Jan 2000 00:00:00 GMT" };
    const program = `import { http } from "@crawl/http";
    const reply = async () => (${JSON.stringify({ status: 503, headers })});
    console.log((await http().find(({ name }) => name === "retry").fetch({}, reply)).holdMs);`;
    const { stdout } = await node(["--input-type=module", "-e", program], { env: { TZ: "Asia/Tokyo" }, cwd: "." });
    expect(stdout).toBe("7000\n");
  },
);

test("a handler can ask for its page again, past the cache and within the retries", async () => {
  const site = await serve({ "/later": inTurn("busy", "busy", "ready"), "/never": "busy" });
  function parse({ url, body }) {
    if (String(Buffer.from(body)) === "busy") throw Object.assign(new Error("It is busy"), { code: "CRAWL_RETRY" });
    return { url };
  }
  const options = { handlers: { parse }, cacheDir: scratch(), retryDelayMs: 1 };
  const { items, failures } = await crawlWith([`${site.origin}/later`, `${site.origin}/never`], options);
  expect([pathsOf(items), site.hitsOn("/never").length]).toEqual([["/later"], 3]);
  expect(failures).toMatchObject([{ url: `${site.origin}/never`, reason: "It is busy" }]);
});
