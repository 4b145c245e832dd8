// Functions with optional settings can still be handed to `map` and `forEach`, which pass an index as well.
import assert from "node:assert/strict";
import { createEngine, type Logger } from "@crawl/core";
import { toMarkdown } from "@crawl/html/markdown";
import { http } from "@crawl/http";
import { pageLinks } from "@crawl/link-extractor/plugin";

const pages = ["a", "b"].map((name) => ({ url: "https://example.com/", body: `<a href="/${name}">${name}</a>` }));
assert.deepEqual(pages.map(toMarkdown), ["[a](https://example.com/a)", "[b](https://example.com/b)"]);
assert.deepEqual(
  pages.map(pageLinks).map(({ followable }) => followable[0]?.text),
  ["a", "b"],
);

const warnings: [string, string | undefined][] = [];
const logger: Logger = {
  debug: () => {},
  info: (message) => void message.trim(),
  warn: (message, fields) => void warnings.push([message, fields?.plugin]),
};
await createEngine({ logger })
  .use(http())
  .use({
    name: "notes",
    setup({ logger: { warn }, stop }) {
      ["one", "two"].forEach(warn);
      ["enough"].forEach(stop);
    },
  })
  .run([]);
assert.deepEqual(warnings.slice(0, 2), [
  ["one", "notes"],
  ["two", "notes"],
]);
