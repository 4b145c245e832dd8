import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { crawl, node } from "./command.ts";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? join("docs", name) : [])),
  ...readdirSync("packages").map((name) => join("packages", name, "README.md")),
];
const found = (page, pattern) => [...readFileSync(page, "utf8").matchAll(pattern)].map((match) => match[1]);

/** What a snippet may use without declaring it. */
const GIVEN = `
declare const engine: import("@crawl/core").Engine<unknown>;
declare const page: import("@crawl/spider").SpiderPage;
declare const url: string, body: Uint8Array, input: Uint8Array, headers: Record<string, string>;
declare const feed: import("@crawl/html").Source;
declare const onWarning: (warning: { message: string }) => void;
declare const db: { insertMany(rows: unknown[]): Promise<void>; end(): Promise<void> };
declare function test(name: string, run: () => Promise<void>): void;
`;

test("the docs' code and the examples type-check", async () => {
  const folder = resolve("node_modules/.cache/doc-snippets");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const snippets = PAGES.flatMap((page) =>
    found(page, /^```ts\n([\s\S]*?)^```/gm).map((code, index) => [
      /^\/\/ (\S+\.ts)\n/.exec(code)?.[1] ?? `${page.replaceAll("/", "-")}-${index}.ts`,
      `${code}export {};`,
    ]),
  );
  const files = [...snippets, ["given.d.ts", GIVEN]];
  const config = {
    extends: resolve("tsconfig.json"),
    files: files.map(([name]) => name),
    include: [resolve("examples/*.ts")],
  };
  for (const [name, text] of [...files, ["tsconfig.json", JSON.stringify(config)]])
    writeFileSync(join(folder, name), text);
  expect([snippets.length > 20, await node([resolve("node_modules/typescript/bin/tsc"), "-p", folder])]).toMatchObject([
    true,
    { stdout: "", code: 0 },
  ]);
}, 180_000);

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  expect(found(page, /\]\((?!https?:)([^)#]+)/g).filter((path) => !existsSync(join(dirname(page), path)))).toEqual([]);
});

test("the command's page names every flag of crawl site", async () => {
  const manual = readFileSync("docs/command.md", "utf8");
  const flags = (await crawl("site", "--help")).stdout.match(/--[a-z][a-z\d-]+/g);
  expect(flags.filter((flag) => !manual.includes(flag))).toEqual([]);
});
