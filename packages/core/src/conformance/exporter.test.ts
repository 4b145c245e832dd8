import { exporterSuite } from "./exporter.ts";

/** A table that is exactly-once and keeps earlier crawls' rows, with some of its methods replaced. */
function table(flaws, claims = { exactlyOnce: true, appends: true }) {
  const rows = [];
  function setup({ storage }) {
    let reject = () => {};
    const sound = {
      async open(start) {
        const first = (await storage.get("first")) ?? rows.length;
        storage.set("first", first);
        rows.length = start.position ?? first;
        ({ reject } = start);
      },
      write(items) {
        for (const item of items) {
          if (typeof item.text === "string") rows.push(item);
          else reject(item, new Error("not text"));
        }
      },
      sync: () => rows.length,
    };
    return { exporter: { ...sound, ...flaws(rows, sound) } };
  }
  return { plugin: () => ({ name: "table", setup }), read: () => rows, ...claims };
}

async function failuresOf(...args) {
  const messages = [];
  for (const { run } of exporterSuite(() => table(...args))) await run().catch(({ message }) => messages.push(message));
  return messages;
}

test("a sound exporter passes, and so does one that claims nothing and only writes", async () => {
  expect(await failuresOf(() => ({}))).toEqual([]);
  const plain = (rows) => ({ open: undefined, sync: undefined, write: (items) => void rows.push(...items) });
  expect(await failuresOf(plain, {})).toEqual([]);
});

test.each([
  [/must store every item.* of 200 are missing/, (_, { write }) => ({ write: (items) => write(items.slice(1)) })],
  [/each item once.*200 of 200 are repeated/, (_, { write }) => ({ write: (items) => write([...items, ...items]) })],
  [/keep text as it is/, (_, { write }) => ({ write: (items) => write(items.map(({ url }) => ({ url, text: "?" }))) })],
  [/no items.*It has 1/, (rows) => ({ publish: () => rows.length || rows.push({}) })],
  [/reject\(\).*circular/, (rows) => ({ write: (items) => rows.push(...JSON.parse(JSON.stringify(items))) })],
  [/only in publish\(\)/, (rows, { open }) => ({ open: (start) => rows.splice(0) && open(start) })],
  [
    /keep what was committed.* of 2500 are missing/,
    (rows, { open }) => ({ open: (at) => open({ ...at, position: Math.min(1, rows.length) }) }),
  ],
  [/after `position`.*are repeated/, (rows, { open }) => ({ open: (at) => open({ ...at, position: rows.length }) })],
  [/never an earlier crawl's/, (_, { open }) => ({ open: (at) => open({ ...at, position: at.position ?? 0 }) })],
])("a failure names the rule %s, in a few lines", async (rule, flaws) => {
  const messages = await failuresOf(flaws);
  expect(messages).toContainEqual(expect.stringMatching(rule));
  expect(messages.filter((message) => !message.startsWith("Broken rule: ") || message.length > 600)).toEqual([]);
});
