import fc from "fast-check";
import { addressReader } from "./address.ts";

test("a value with a fragment resolves as the URL parser resolves it whole", () => {
  const resolve = (value) => URL.parse(value, "https://site.test/a/b?c#d") ?? undefined;
  const piece = fc.constantFrom("#", "#x", "a", "/", "..", "?", " ", "\n", "é", "%", "!", "//h", "mailto:", ":", "`");
  const parts = (url) => url && [url.href, url.hash, url.pathname, url.search, url.hostname];
  const read = addressReader(resolve, false);
  const property = fc.property(fc.string({ unit: piece, maxLength: 6 }), (value) => {
    expect(parts(read(value))).toEqual(parts(resolve(value)));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
