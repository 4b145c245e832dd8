// Compiled by ../types.test.ts. Each @ts-expect-error fails the test if its line compiles.
import { defineSite, scrape } from "@crawl/jobs";

const shop = defineSite({ urls: "shop.example", extract: "product", fields: { sku: ".id::number", "tags[]": ".tag" } });
for (const { url, price, sku, tags } of (await shop.start()).items) {
  console.log(url.length, price?.toFixed(2), sku?.toFixed(), tags.length);
  // @ts-expect-error a price may be null
  price.toFixed(2);
}

for (const article of await scrape("blog.example", { extract: "article" })) {
  console.log(article.authors.join(), article.markdown.length);
  // @ts-expect-error an article has no price
  article.price;
}

for (const row of await scrape("shop.example", { extract: "rows" })) console.log(row.url.length, row.Region);

// @ts-expect-error there is no such kind
await scrape("shop.example", { extract: "products" });
