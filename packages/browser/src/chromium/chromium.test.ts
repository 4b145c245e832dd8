import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { testEngine } from "../../../../test/engine.ts";
import { describeWith, find } from "../../../../test/programs.ts";
import { onCleanup, pathsOf, scratch, serve } from "../../../../test/support.ts";
import { browser } from "../index.ts";
import { findBrowser } from "./find.ts";

function program(name, source = "") {
  const path = scratch(name);
  writeFileSync(path, `#!/bin/sh\n${source}\n`, { mode: 0o755 });
  return path;
}

/** A Chromium whose launches are listed. Each leads its own process group. */
function watchedChromium() {
  const list = scratch("pids");
  const executablePath = program("chromium", `echo $$ >> "${list}"; exec "${find("chromium")}" "$@"`);
  const launches = () => readFileSync(list, "utf8").trim().split("\n").map(Number);
  const alive = () =>
    execFileSync("ps", ["-Aww", "-o", "pid=,pgid=,stat=,args="], { encoding: "utf8" })
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([, group, state]) => launches().includes(Number(group)) && !state.startsWith("Z"))
      .map(([pid, ...rest]) => ({ pid: Number(pid), isRenderer: rest.includes("--type=renderer") }));
  async function survivors() {
    for (let tries = 0; tries < 200 && alive().length > 0; tries++) await sleep(100);
    return alive();
  }
  return { executablePath, launches, alive, survivors };
}

/** A site whose page /held stays in the browser until the function that `arrived` gives is called. */
async function holdingSite(script = "") {
  let arrive = () => {};
  const arrived = new Promise((resolve) => (arrive = resolve));
  const site = await serve({
    "/held": `<body><script>const request = new XMLHttpRequest(); request.open("GET", "/hold", false); ${script || "request.send()"}</script>`,
    "/hold": (_, response) => void arrive(() => response.end()),
    "*": "<p>",
  });
  return { ...site, arrived };
}

/** A crawl by the built packages, in a process group of its own, as a terminal would start it. */
function crawler(url, executablePath) {
  const source = `import { createEngine } from "@crawl/core"; import { http } from "@crawl/http"; import { browser } from "@crawl/browser";
    process.on("SIGINT", () => {});
    await createEngine({ handlers: { parse: (page) => console.log(page.url) } })
      .use(http()).use(browser({ all: true, executablePath: process.argv[2] })).run([process.argv[1]]);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source, url, executablePath], {
    detached: true,
    env: { ...process.env, TMPDIR: scratch() },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onCleanup(() => child.kill("SIGKILL"));
  return child;
}

describeWith("chromium")("the browser's process", () => {
  test.each([
    ["page", 1, (chromium) => chromium.alive().flatMap(({ pid, isRenderer }) => (isRenderer ? [pid] : []))],
    ["browser", 2, (chromium) => chromium.launches()],
  ])("when the %s dies, the page is rendered again from the same document", async (_, launches, victims) => {
    const [chromium, site] = [watchedChromium(), await holdingSite()];
    const { executablePath } = chromium;
    const oneByOne = { name: "one-by-one", capacity: { perHost: 1 } };
    const { run } = testEngine({ plugins: [browser({ all: true, executablePath }), oneByOne] });
    const running = run([`${site.origin}/held`, `${site.origin}/next`]);
    await site.arrived;
    site.routes["/hold"] = "";
    for (const pid of victims(chromium)) process.kill(pid, "SIGKILL");
    const { items, stats } = await running;
    expect([pathsOf(items), stats.failures, site.hitsOn("/held").length]).toEqual([["/held", "/next"], {}, 1]);
    expect([chromium.launches().length, await chromium.survivors()]).toEqual([launches, []]);
  });

  test("an aborted crawl abandons its renders", async () => {
    const [chromium, site, controller] = [watchedChromium(), await holdingSite(), new AbortController()];
    const plugin = browser({ all: true, executablePath: chromium.executablePath, timeoutMs: 600_000 });
    const { run } = testEngine({ plugins: [plugin], timeoutMs: 600_000 });
    const running = run([`${site.origin}/held`], { signal: controller.signal });
    await site.arrived;
    controller.abort();
    const { items, failures } = await running;
    expect([items, failures, await chromium.survivors()]).toEqual([[], [], []]);
  });

  test("Ctrl+C does not reach it, so a page in flight is finished", async () => {
    const [chromium, site] = [watchedChromium(), await holdingSite()];
    const child = crawler(`${site.origin}/held`, chromium.executablePath);
    const answer = await site.arrived;
    process.kill(-child.pid, "SIGINT");
    await sleep(500);
    answer();
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    expect([output, code, await chromium.survivors()]).toEqual([`${site.origin}/held\n`, 0, []]);
  });

  test("it does not outlive a crawler that is killed, even with a page in an endless loop", async () => {
    const [chromium, site] = [watchedChromium(), await holdingSite("request.send(); for (;;);")];
    const child = crawler(`${site.origin}/held`, chromium.executablePath);
    (await site.arrived)();
    await sleep(500);
    expect(chromium.alive().length).toBeGreaterThan(1);
    child.kill("SIGKILL");
    expect(await chromium.survivors()).toEqual([]);
  });
});

test("a program that is no browser is named in the error", async () => {
  const site = await serve({ "/": "<p>" });
  const { run } = testEngine({ plugins: [browser({ all: true, executablePath: program("impostor", "exit 1") })] });
  expect((await run([site.origin])).failures[0].reason).toMatch(/impostor did not start.*--browser-path/);
});

test("the option comes before CRAWL_BROWSER, and that before PATH", () => {
  const [given, set, usual] = ["given", "set", "google-chrome"].map((name) => program(name));
  const PATH = usual.replace(/\/[^/]*$/, "");
  expect(findBrowser(given, { CRAWL_BROWSER: set, PATH })).toBe(given);
  expect(findBrowser(undefined, { CRAWL_BROWSER: set, PATH })).toBe(set);
  expect([findBrowser(undefined, { PATH }), findBrowser("google-chrome", { PATH })]).toEqual([usual, usual]);
});
