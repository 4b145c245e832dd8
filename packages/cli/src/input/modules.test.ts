import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crawl } from "../../../../test/command.ts";
import { scratch, serve } from "../../../../test/support.ts";

function project(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const spiderGiving = (origin, imports, item) => `${imports}
import { defineSpider } from "@crawl/spider";
export default defineSpider({ startUrls: ["${origin}/"], handlers: { parse: () => (${item}) } });`;

test("a spider in a folder with no packages can import every entry of every package", async () => {
  const entries = readdirSync("packages").flatMap((id) => {
    const { name, exports = {} } = JSON.parse(readFileSync(`packages/${id}/package.json`, "utf8"));
    return Object.keys(exports).map((subpath) => name + subpath.slice(1));
  });
  const site = await serve({ "*": "" });
  const imports = entries.map((entry, at) => `import * as m${at} from "${entry}";`).join("\n");
  const item = `{ ${entries.map((entry, at) => `"${entry}": Object.keys(m${at}).length > 0`)} }`;
  const run = await crawl("run", join(project({ "spider.ts": spiderGiving(site.origin, imports, item) }), "spider.ts"));
  expect(run).toMatchObject({ code: 0, items: [Object.fromEntries(entries.map((entry) => [entry, true]))] });
});

test.each([["spider.ts"], ["spider.mjs"], ["spider.ts", "--threads", 1]])(
  "%s gets the package that its project has, and the command's own for the others",
  async (name, ...flags) => {
    const site = await serve({ "*": "" });
    const folder = project({
      "node_modules/@crawl/robots/package.json": '{ "type": "module", "exports": "./index.js" }',
      "node_modules/@crawl/robots/index.js": 'export const parseRobots = () => "installed";',
      [`src/${name}`]: spiderGiving(
        site.origin,
        'import { parseRobots } from "@crawl/robots";',
        "{ is: parseRobots() }",
      ),
    });
    expect(await crawl("run", join(folder, "src", name), ...flags)).toMatchObject({ items: [{ is: "installed" }] });
  },
);

test("a package that neither has is named", async () => {
  const folder = project({ "spider.ts": 'import "@crawl/nothing";' });
  const { code, stderr } = await crawl("run", join(folder, "spider.ts"));
  expect(code).toBe(2);
  expect(stderr).toMatch(/Cannot load .*spider\.ts: Cannot find module '@crawl\/nothing'/);
  expect(stderr).not.toContain("packages/cli");
});
