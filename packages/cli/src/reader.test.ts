import { writeFileSync } from "node:fs";
import { crawl } from "../../../test/command.ts";
import { html, scratch, serve } from "../../../test/support.ts";

const fieldFlags = (...fields) => fields.flatMap((field) => ["--field", field]);
const warningsOf = ({ stderr }) => stderr.match(/(?<=^warning: ).*/gm) ?? [];
const card = (name, price) => `<li class=card><h2>${name}</h2><b>${price}</b></li>`;

function saved(name, body) {
  const path = scratch(name);
  writeFileSync(path, body);
  return path;
}

test("--each gives rows, with one warning for each field that fails or never matches", async () => {
  const site = await serve({
    "/": `${card("A", "1,50 €")}${card("B", "ask")}<a href=/2>x</a>`,
    "/2": card("C", "gone"),
  });
  const run = await crawl(site.origin, "--each", ".card", ...fieldFlags("name=h2", "price=b::number", "sku=i"));
  expect(run.items.map(({ name, price }) => `${name} ${price}`)).toEqual(["A 1.5", "B null", "C null"]);
  expect(warningsOf(run)).toEqual([
    expect.stringMatching(/^--field price: "ask" .* not a number/),
    expect.stringMatching(/^--field sku matched nothing.*--parser browser/),
  ]);
});

test("an incremental run gives the rows of changed pages, also when --each is what changed", async () => {
  const site = await serve({ "/": `${card("A", 1)}<a href=/2>x</a>`, "/2": card("B", 2) + card("C", 3) });
  const state = scratch("state");
  async function names(each) {
    const run = await crawl(site.origin, "--each", each, "--field", "name=h2", "--state", state, "--incremental");
    return run.items.map(({ name }) => name).sort();
  }
  expect([await names(".card"), await names(".card")]).toEqual([["A", "B", "C"], []]);
  site.routes["/2"] = card("B", 2) + card("D", 3);
  expect(await names(".card")).toEqual(["B", "D"]);
  expect(await names(".card:first-child")).toEqual(["B"]);
}, 120_000);

test("text in the wrong charset gives one warning, and --charset mends it", async () => {
  const page = Buffer.from("<title>Caf\xE9 \x80</title><a href=/2>x</a>", "latin1");
  const site = await serve({ "/": page, "/2": page });
  expect(warningsOf(await crawl(site.origin))).toEqual([expect.stringMatching(/read as UTF-8.*--charset/)]);
  const mended = await crawl(site.origin, "--charset", "windows-1252");
  expect([mended.items.map(({ title }) => title), warningsOf(mended)]).toEqual([["Café €", "Café €"], []]);
});

test("--parser browser applies to fields and to --content", async () => {
  const file = saved("a.html", "<div><table><i>stray</i><tr><td>cell</table></div>");
  const run = await crawl("get", file, "--parser", "browser", "--field", "a=div > i", "--content", "div > i");
  expect(run.items).toMatchObject([{ a: "stray", markdown: expect.stringContaining("stray") }]);
});

test("crawl get reads a saved page against --base, and saved JSON", async () => {
  const page = saved("a b.HTML", "\uFEFF<li><a href=1>x</a>\r\n<li><a href=2>y</a>");
  const rows = await crawl("get", page, "--base", "shop.test/p/", "--each", "li", "--field", "to=a::url");
  expect(rows.items.map(({ to }) => to)).toEqual(["https://shop.test/p/1", "https://shop.test/p/2"]);
  const json = await crawl("get", saved("a.json", '[{"n":1},{"n":2}]'), "--each", "::json()", "--field", "n=::json(n)");
  expect(json.items.map(({ n }) => n)).toEqual([1, 2]);
});

test("crawl get sends a password, and prints it nowhere", async () => {
  const site = await serve({ "/": '<a href="/a">x</a>', "/gone": { status: 404 } });
  const start = site.origin.replace("//", "//ann:made-up@");
  const flags = fieldFlags("to=a::url", "n=a::number");
  const runs = await Promise.all([
    crawl("get", start, ...flags),
    crawl("get", `${start}/gone`),
    crawl("get", saved("a.html", html("A", "/a")), "--base", start, ...flags),
    crawl("get", "ann:made-up@site.test"),
  ]);
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 0, 2]);
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).join("")).not.toContain("made-up");
  expect(site.hitsOn("/")[0].headers.authorization).toBe(`Basic ${btoa("ann:made-up")}`);
});

test.each([
  [["--field", "n=count(//img)"], 'Write it as "(count(//img))"'],
  [["--each", "a["], "--each: Invalid CSS"],
  [["--exclude", "a["], "--exclude: Invalid CSS"],
  [["--charset", "latin-99"], '--charset: "latin-99" is not'],
])("%j is bad usage", async (flags, message) => {
  expect(await crawl("get", saved("a.html", ""), ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
