import { spawn } from "node:child_process";
import { once } from "node:events";
import fs, { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jest } from "@jest/globals";
import { onCleanup, readLines, scratch, times } from "../../../../test/support.ts";

/** The code that a call fails with, by the function's name. */
const faults = {};
const failing =
  (name) =>
  (...args) =>
    faults[name]
      ? Promise.reject(Object.assign(new Error("mock"), { code: faults[name], syscall: name }))
      : fs.promises[name](...args);
/** As on Windows, a file that is open for appending cannot be truncated. */
async function open(path, flags) {
  const file = await fs.promises.open(path, flags);
  const appends = typeof flags === "string" ? flags.includes("a") : flags & fs.constants.O_APPEND;
  return appends ? Object.assign(file, { truncate: () => Promise.reject(new Error("EPERM")) }) : file;
}
jest.unstable_mockModule("node:fs/promises", () => ({ ...fs.promises, open, rename: failing("rename") }));
afterEach(() => delete faults.rename);
const { exportTo, toJsonl } = await import("../index.ts");

const newState = () => new Map();
/** Opens an output as a crawl would. */
async function begin(path, { state = newState(), position, sharedId } = {}) {
  const warnings = [];
  const lasting = { get: async (key) => state.get(key), set: (key, value) => state.set(key, value) };
  const { exporter } = exportTo(path).setup({
    lasting,
    logger: { warn: (line) => warnings.push(line) },
    signal: {},
    emit() {},
  });
  await exporter.open({ position, sharedId, reject() {} });
  async function finish(resumable = false, result = { paused: resumable, reason: "" }) {
    try {
      await exporter.publish(result);
    } finally {
      await exporter.close({ resumable });
    }
  }
  return { ...exporter, warnings, finish };
}
async function whole(path, items, options) {
  const run = await begin(path, options);
  await run.write(items);
  await run.finish();
  return run;
}
/** Gives what it takes to resume it. */
async function paused(path, items) {
  const state = newState();
  const run = await begin(path, { state });
  await run.write(items);
  const position = await run.sync();
  await run.finish(true);
  return { state, position };
}
const beside = (path) => readdirSync(dirname(path)).sort();

describe("publishing", () => {
  test("that fails keeps the items, says where, and the next crawl leaves them alone", async () => {
    const out = scratch("out.jsonl");
    writeFileSync(out, "0\n");
    faults.rename = "EMFILE";
    await expect(whole(out, [1, 2])).rejects.toThrow(`too many files are open. Its items are kept in ${out}.partial`);
    expect([readLines(out), beside(out)]).toEqual([[0], ["out.jsonl", "out.jsonl.partial"]]);
    delete faults.rename;
    const { warnings } = await whole(out, [3]);
    expect([readLines(out), readLines(`${out}.partial`)]).toEqual([[3], [1, 2]]);
    expect(warnings).toEqual([expect.stringContaining(`${out}.partial holds`)]);
  });

  test("that fails outside a crawl keeps them too", async () => {
    faults.rename = "EIO";
    const { message } = await toJsonl([1], scratch("out.jsonl")).catch((error) => error);
    expect(readLines(/kept in (.*), as/.exec(message)[1])).toEqual([1]);
  });

  test.each(["EBUSY", "EXDEV", "EPERM"])("is done in place where a rename gives %s", async (code) => {
    const out = scratch("out.jsonl");
    writeFileSync(out, "1000000\n");
    const { ino } = statSync(out);
    faults.rename = code;
    await whole(out, [1]);
    expect([readLines(out), statSync(out).ino, beside(out)]).toEqual([[1], ino, ["out.jsonl"]]);
  });

  test("keeps a private file private, and is not put off by a draft that a kill left", async () => {
    const out = scratch("out.jsonl");
    writeFileSync(out, "", { mode: 0o600 });
    writeFileSync(`${out}.partial.new`, "left");
    await whole(out, [1]);
    expect([statSync(out).mode & 0o777, beside(out)]).toEqual([0o600, ["out.jsonl"]]);
  });

  test("with no items replaces a file only if the crawl was completed", async () => {
    const out = scratch("out.jsonl");
    await whole(out, [1]);
    await (await begin(out)).finish(true);
    await (await begin(out)).finish(false, { paused: false, reason: "already-finished" });
    expect([readLines(out), beside(out)]).toEqual([[1], ["out.jsonl"]]);
    await whole(out, []);
    expect(readLines(out)).toEqual([]);
  });

  test("keeps whole the lines and characters that span the spool's pieces", async () => {
    const [out, items] = [scratch("out.json"), ["€".repeat(100_000), ...times(30_000, (n) => `é${n}`)]];
    await whole(out, items);
    expect(JSON.parse(readFileSync(out, "utf8"))).toEqual(items);
  });
});

describe("a lock", () => {
  const inUse = { code: "CRAWL_OUTPUT_IN_USE" };

  test("goes to one of several crawls in a process, even over a dead crawl's", async () => {
    const out = scratch("out.jsonl");
    writeFileSync(`${out}.lock`, String(process.pid));
    const attempts = await Promise.allSettled(times(6, () => begin(out)));
    expect(attempts.flatMap(({ reason }) => reason?.code ?? [])).toEqual(times(5, () => inUse.code));
    await attempts.find(({ value }) => value).value.finish();
    expect(beside(out)).toEqual(["out.jsonl"]);
  });

  test("is held by a resumed crawl", async () => {
    const out = scratch("out.jsonl");
    const resumed = await begin(out, await paused(out, [1]));
    await expect(begin(out)).rejects.toMatchObject(inUse);
    await resumed.finish();
  });

  test("of a running process holds, unless this crawl's state left it and the process has only its id", async () => {
    const other = spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]);
    onCleanup(() => other.kill());
    const out = scratch("out.jsonl");
    const resumption = await paused(out, [1]);
    writeFileSync(`${out}.lock`, `${other.pid} 0 ${resumption.state.get("id")}\n`);
    await expect(begin(out)).rejects.toThrow(`process ${other.pid}`);
    await (await begin(out, resumption)).finish(true);
    writeFileSync(`${out}.lock`, String(other.pid));
    await expect(begin(out, resumption)).rejects.toMatchObject(inUse);
    other.kill();
    await once(other, "exit");
    await whole(out, [2], resumption);
    expect(readLines(out)).toEqual([1, 2]);
  });
});

describe("a spool", () => {
  test("of a paused crawl survives a plain crawl, a worker and another paused crawl", async () => {
    const out = scratch("out.jsonl");
    const [first, second] = [await paused(out, ["a"]), await paused(out, ["b"])];
    await whole(out, ["plain"]);
    await whole(out, ["worker"], { sharedId: "job" });
    expect(readLines(out)).toEqual(["worker"]);
    await whole(out, ["a2"], first);
    expect(readLines(out)).toEqual(["a", "a2"]);
    await whole(out, ["b2"], second);
    expect([readLines(out), beside(out)]).toEqual([["b", "b2"], ["out.jsonl"]]);
  });

  test("with no note, as version 0.1 left it, survives a plain crawl and resumes", async () => {
    const out = scratch("out.jsonl");
    const { position } = await paused(out, [1]);
    fs.rmSync(`${out}.partial.job`);
    await whole(out, ["plain"]);
    await whole(out, [2], { position });
    expect([Object.keys(position), readLines(out)]).toEqual([
      ["bytes", "tail"],
      [1, 2],
    ]);
  });

  test("of a killed worker survives a plain crawl, stops another job, and loses only its torn line", async () => {
    const out = scratch("out.jsonl");
    writeFileSync(`${out}.2.partial`, `1\n"${"torn".repeat(3000)}`);
    writeFileSync(`${out}.2.partial.job`, "job unpublished");
    await whole(out, ["plain"]);
    await expect(begin(out, { sharedId: "other" })).rejects.toThrow(/may hold items of another job/);
    await whole(out, [2], { sharedId: "job" });
    expect([readLines(out), beside(out)]).toEqual([[1, 2], ["out.jsonl"]]);
  });

  test("of a paused worker survives a plain crawl, and is given up to the next job", async () => {
    const out = scratch("out.jsonl");
    const worker = await begin(out, { sharedId: "job" });
    await worker.write([1]);
    await worker.finish(true);
    await whole(out, ["plain"]);
    expect(readLines(`${out}.partial`)).toEqual([1]);
    await whole(out, [2], { sharedId: "next" });
    expect([readLines(out), beside(out)]).toEqual([[2], ["out.jsonl"]]);
  });

  test("that nothing can resume from is taken over: a killed plain crawl's, or this state's own", async () => {
    const out = scratch("out.jsonl");
    const killed = await begin(out);
    await killed.write(["a long line"]);
    await killed.close({ resumable: true });
    const { state } = await paused(out, [1]);
    expect([readLines(`${out}.partial`), existsSync(`${out}.2.partial`)]).toEqual([[1], false]);
    const { warnings } = await whole(out, [2], { state });
    expect([readLines(out), beside(out), warnings]).toEqual([[2], ["out.jsonl"], []]);
  });

  test("is cut back to its position", async () => {
    const out = join(scratch(), "out.jsonl");
    const resumption = await paused(out, [1]);
    fs.appendFileSync(`${out}.partial`, '"not committed"\n');
    const run = await begin(out, resumption);
    expect(readLines(`${out}.partial`)).toEqual([1]);
    await run.finish();
  });
});
