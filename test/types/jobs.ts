// Compiled by ../types.test.ts. Each @ts-expect-error fails the test if its line compiles.
import { defineAudit, defineSite, scrape } from "@crawl/jobs";

const shop = defineSite({
  urls: "example.com",
  each: ".card",
  fields: { name: "h2", price: ".price::number", "images[]": "img::url" },
  incremental: { key: "name" },
  checks: { minItems: 10 },
  onItem: (item) => item.price?.toFixed(2),
});
for (const item of (await shop.start()).items) {
  item.images.map((url) => url?.trim());
  item.change satisfies "new" | "changed" | "gone" | undefined;
  // @ts-expect-error no such field was asked for
  item.sku;
  // @ts-expect-error a field may be null
  item.name.trim();
}
(await defineSite({ urls: ["example.com"] }).start()).items.map((item) => item.title?.trim());
(await scrape({ url: "https://example.com/", body: "" }, { markdown: true })).map((item) => item.markdown?.trim());
(await defineAudit({ target: "example.com", external: false }).start()).passed satisfies boolean;
// @ts-expect-error there is no such source
defineSite({ urls: "example.com", from: "feeds" });
