import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, node } from "../../../test/command.ts";
import { html, scratch, serve, times } from "../../../test/support.ts";

const PLUGIN = `import { writeFileSync } from "node:fs";
const lines = (path) => {
  const all = [];
  const exporter = { write: (items) => all.push(...items), publish: () => writeFileSync(path, all.map(({ name }) => name).join()) };
  return { name: "lines", exporter };
};
export default () => [
  { name: "loud", provides: { conversions: { shout: (text) => text.toUpperCase() } } },
  { name: "formats", provides: { formats: { ".lines": lines, "safe:": lines, "vault:": (url) => Promise.reject(new Error("Cannot reach " + url)) } } },
];`;

/** A project folder that has the plugin as a package, and the command as it is run there. */
function project() {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules/loud"), { recursive: true });
  writeFileSync(
    join(cwd, "node_modules/loud/package.json"),
    '{ "name": "loud", "type": "module", "exports": "./loud.js" }',
  );
  writeFileSync(join(cwd, "node_modules/loud/loud.js"), PLUGIN);
  return {
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    run: (args, env) => node([BIN, ...args], { cwd, env }),
  };
}

test("a package from the working folder gives a conversion and a format, and its URL's password is never printed", async () => {
  const [{ origin }, { run, read }] = [await serve({ "/": html("Home") }), project()];
  const args = [origin, "--plugin", "loud", "--field", "name=h1::shout"];
  const [toFile, toUrl] = await Promise.all([
    run([...args, "-o", "out.lines"]),
    run([...args, "-o", "vault://ann:hunter2@db.test/x"]),
  ]);
  expect([toFile.code, read("out.lines"), toUrl.code]).toEqual([0, "HOME", 1]);
  expect([toUrl.stderr.includes("Cannot reach"), toUrl.stderr.includes("hunter2")]).toEqual([true, false]);
});

test("a saved job has no secret, fetches nothing, and runs with its plugin and with a field overridden", async () => {
  const [site, { run, read }] = [await serve({ "/": html("Home") }), project()];
  const flags = [
    "--plugin",
    "./node_modules/loud",
    "--field",
    "name=h1::shout",
    "--field",
    "n=h2",
    "-H",
    "Authorization: hunter2",
  ];
  await run([site.origin, ...flags, "--save-job", "job.ts"]);
  const [, variable] = /secret\("(\w+)"\)/.exec(read("job.ts"));
  expect([read("job.ts").includes("hunter2"), site.hits]).toEqual([false, []]);
  const { items } = await run(["run", "job.ts", "--field", "n=title"], { [variable]: "hunter2" });
  expect([items, site.hitsOn("/")[0].headers.authorization]).toEqual([
    [{ url: `${site.origin}/`, name: "HOME", n: "Home" }],
    "hunter2",
  ]);
});

test("a held run exits 4 and says why even with -q, prints no change, and --accept prints them", async () => {
  const rows = (count) => times(count, (n) => `<li>${n}`).join("");
  const [site, { run }] = [await serve({ "/": rows(30) }), project()];
  const args = [site.origin, "--each", "li", "--state", "state", "--incremental", "--key", "text", "-q"];
  await run(args);
  site.routes["/"] = rows(2);
  expect(await run(args)).toMatchObject({
    code: 4,
    stdout: "",
    stderr: expect.stringMatching(/28 of .* 30 items are gone.*--accept/),
  });
  expect((await run([...args, "--accept"])).items).toHaveLength(28);
});

test("help into a pipe that closes prints no error", () => {
  const script = `{ "${process.execPath}" "${BIN}" --help 2>&3 | true; } 3>&1`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe("");
});

test("a saved job keeps no password of a snapshot's address", async () => {
  const { run, read } = project();
  const flags = ["--plugin", "loud", "--state", "s", "--incremental", "--snapshot", "safe://ann:hunter2@db.test/x"];
  await run([(await serve({})).origin, ...flags, "--save-job", "job.ts"]);
  expect(read("job.ts")).toContain('snapshot: secret("CRAWL_SNAPSHOT")');
});
