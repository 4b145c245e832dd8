import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { crawl } from "../../../../test/command.ts";
import { scratch, serve } from "../../../../test/support.ts";

const grid = (...names) =>
  `<html lang="en"><body>${names.map((name, i) => `<div class="tile"><h3><a href="/p/${i}">${name}</a></h3><p class="price">$${i + 1}.50</p><p>Farmer's note: picked in week ${i}</p></div>`).join("")}`;

test("the command that suggest prints gives the rows that it previews", async () => {
  const file = scratch("Ann's teas.html");
  writeFileSync(file, grid("Sencha \u001b[2J", "Bancha", "Matcha", "Kukicha"));
  const { stdout } = await crawl("suggest", file);
  expect(stdout).toMatch(/4 rows\n +title +Sencha.* Bancha +Matcha\n/);
  expect(stdout).not.toContain("\u001b");
  const script = `crawl() { printf '%s\\n' "$@"; }\n${stdout.slice(stdout.indexOf("  crawl get"))}`;
  const words = execFileSync("sh", ["-c", script], { encoding: "utf8" }).trimEnd().split("\n");
  expect((await crawl(...words)).items[3]).toMatchObject({
    title: "Kukicha",
    price: 4.5,
    "Farmer's note": "picked in week 3",
  });
});

test("examples give selectors, and further pages show how they do", async () => {
  const { origin } = await serve({ "/": grid("Sencha", "Bancha", "Matcha"), "/empty": "<h1>Sold out</h1>" });
  const examples = ["--example", "name=Bancha", "--example", "price=2.5"];
  expect((await crawl("suggest", origin, ...examples, "--json")).items).toEqual([
    { each: ".tile", fields: { name: "h3", price: ".price::number" } },
  ]);
  expect((await crawl("suggest", origin, `${origin}/empty`, ...examples)).stdout).toContain("/empty: 0 rows");
  expect(await crawl("suggest", origin, "--example", "name=Rooibos")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Rooibos"),
  });
});
