import { readFileSync, writeFileSync } from "node:fs";
import { crawl } from "../../../../test/command.ts";
import { pdfOf } from "../../../../test/documents.ts";
import { html, readLines, scratch, serve } from "../../../../test/support.ts";

test("--text prints pages and documents in the order given, and names what it could not read", async () => {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const site = await serve({
    "/slow": () => released.then(() => html("Slow", "/x")),
    "/quick": () => release() ?? html("Quick"),
  });
  const file = scratch("manual.pdf");
  writeFileSync(file, pdfOf("Manual", "Boil."));
  const urls = ["/slow", "/none", "/quick"].map((path) => site.origin + path);
  const { code, stdout, stderr } = await crawl("get", ...urls, file, "--text", "--no-links");
  expect(stdout).toMatch(/^# Slow\n\n\/x\n\n# Quick\n\n# Manual\n\nBoil\./);
  expect([code, stderr]).toEqual([1, `warning: ${site.origin}/none failed: HTTP 404 Not Found\n`]);
  expect(site.hitsOn("/robots.txt")).toHaveLength(1);
});

test("-o takes a crawl's formats, and a run that gets nothing leaves them alone", async () => {
  const { origin } = await serve({ "/": html("Home") });
  const [lines, text] = [scratch("a.jsonl"), scratch("a.md")];
  expect(await crawl("get", origin, "-o", lines, "-o", text)).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect((await crawl("get", `${origin}/a`, `${origin}/b`, "-o", lines)).code).toBe(1);
  expect(readLines(lines)).toMatchObject([{ title: "Home" }]);
  expect(readFileSync(text, "utf8")).toBe(`Source: <${origin}/>\n\n# Home\n`);
});
