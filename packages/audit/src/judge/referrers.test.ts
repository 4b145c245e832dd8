import { times } from "../../../../test/support.ts";
import { ReferrerTable } from "./referrers.ts";

test("a table keeps each thing's referrers apart as it grows, with the first text that is not empty", () => {
  const table = new ReferrerTable(1);
  for (let source = 0; source < 25; source++)
    for (const text of ["", `from ${source}`, "later"])
      for (let thing = 0; thing <= 2 * source; thing++) table.add(thing, source, text);
  const sources = times(20, (n) => n);
  expect(table.get(0)).toEqual({ count: 25, sources, texts: sources.map((source) => `from ${source}`) });
  expect(table.get(46)).toEqual({ count: 2, sources: [23, 24], texts: ["from 23", "from 24"] });
  expect(table.get(1000)).toEqual({ count: 0, sources: [], texts: [] });
});
