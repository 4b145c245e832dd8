import { crawl } from "../../../../test/command.ts";
import { html, pathsOf, serve, sitemapOf } from "../../../../test/support.ts";
import { createProgram } from "../program.ts";

test("--only fetches the named pages, and neither links nor sitemaps", async () => {
  const routes = { "*": html("", "/linked") };
  const { origin } = await serve(routes);
  routes["/sitemap.xml"] = sitemapOf(`${origin}/listed`);
  expect(pathsOf((await crawl(`${origin}/a`, `${origin}/b`, "--only")).items)).toEqual(["/a", "/b"]);
});

function parse(flags) {
  const program = createProgram();
  const site = program.commands[0].action(() => {});
  program.parse(["example.test", ...flags.split(" ")], { from: "user" });
  return site.opts();
}

test.each([
  ["--only --depth 2", "--depth 2"],
  ["--from sitemap --only", "--from sitemap"],
  ["--only --from both", "--from both"],
])("%s is refused", (flags, named) => {
  expect(() => parse(flags)).toThrow(`cannot go with ${named}`);
});

test("--only may be given beside the flags that it stands for", () => {
  expect(parse("--only --from links --depth 0")).toMatchObject({ from: "links", depth: 0 });
});
