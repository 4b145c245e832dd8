import fc from "fast-check";
import { addressReader } from "./address.ts";

test.each(["https://site.test/a/b?c#d", "http://me:x@site.test:81/", "ftp://site.test/a/", "about:blank"])(
  "on %s, a value resolves as the URL parser resolves it whole",
  (base) => {
    const resolve = (value) => URL.parse(value, base) ?? undefined;
    const pieces = ["#", "#x", "a", "b.c", "/", ".", "..", "?", " ", "\n", "é", "%", "!", "//h", "mailto:", ":", "`"];
    const parts = (url) => url && [url.href, url.hash, url.pathname, url.search, url.hostname, url.port];
    const read = addressReader(resolve, false);
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 }), (value) => {
      expect(parts(read(value))).toEqual(parts(resolve(value)));
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  },
);
