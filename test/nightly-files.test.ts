// Downloads together with keys, checks and accepting a held run, which three packages share between them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { defineSpider } from "@crawl/spider";
import { png } from "./downloads.ts";
import { readLines, recordingLogger, scratch, serve } from "./support.ts";

test("a keyed row is corrected when its file arrives, and a held night's files come only with accept", async () => {
  const site = await serve({ "/": '<img id=a src="/a"><img id=b src="/b">', "/b": png("B") });
  const files = scratch();
  const parse = (page) => page.css("img").map((img) => ({ id: img.attr("id"), path: page.download(img)[0] }));
  const options = { startUrls: [site.origin], files, stateDir: scratch(), incremental: { key: "id" } };
  const night = (more) => defineSpider({ ...options, handlers: { parse }, logger: recordingLogger(), ...more }).start();
  const contents = () =>
    readLines(join(files, "manifest.jsonl"))
      .map(({ path }) => readFileSync(join(files, path), "utf8"))
      .sort();
  await night();

  site.routes["/a"] = png("A");
  const hold = { name: "hold", judge: () => ({ failure: "It looks broken." }) };
  expect([(await night({ checks: true, plugins: [hold] })).reason, contents()]).toEqual(["held", ["B"]]);

  site.hits.length = 0;
  const { items } = await night({ checks: true, accept: true });
  expect([...items]).toEqual([
    { id: "a", path: expect.stringMatching(/\.png$/), change: "changed", before: { path: null } },
  ]);
  expect([contents(), site.hits]).toEqual([["A", "B"], []]);
  expect((await night()).items).toHaveLength(0);
});
