// Compiled by ../types.test.ts. Each @ts-expect-error fails the test if its line compiles.
import { exportTo } from "@crawl/exporters";
import { defineSpider, type Spider, type SpiderOptions } from "@crawl/spider";
import { runHandler } from "@crawl/spider/testing";
import * as v from "valibot";
import { z } from "zod";

const priced = defineSpider({
  schema: z.object({ name: z.string(), price: z.coerce.number() }),
  rules: [{ match: (url) => url.includes("/p/"), handler: "product" }],
  handlers: { product: (page) => ({ name: page.css("h1").text(), price: page.css(".price").text() }) },
  onItem: (item) => item.price.toFixed(2),
  plugins: [exportTo("products.csv")],
});
(await priced.start()).items.map((item) => item.price.toFixed(2));
(await runHandler(priced, "product", { url: "", body: "" })).items.map((item) => item.name.trim());
const named = defineSpider({ schema: v.object({ name: v.string() }), handlers: { parse: () => ({}) } });
// @ts-expect-error the items have the schema's type
(await named.start()).items.map((item) => item.price);

const handlers = { product: () => ({ sku: "" }), list: () => {} };
defineSpider({ rules: [{ handler: "product" }, { match: /x/ }, { handler: "list", follow: true }], handlers });
// @ts-expect-error a rule names a handler that is not defined
defineSpider({ rules: [{ handler: "list" }, { handler: "prodcut" }], handlers });
// @ts-expect-error the same, with handlers written in place
defineSpider({ rules: [{ handler: "prodcut" }], handlers: { product: (page) => ({ url: page.url }) } });
declare const anyName: string;
defineSpider({ rules: [{ handler: anyName }, { handler: "product" }], handlers });
defineSpider({ rules: [{ handler: "a plugin's" }], handlers, plugins: [{ name: "mine" }] });
defineSpider({ rules: [{ handler: "given to start" }] });
const rules = [{ match: /x/, handler: "product" }];
defineSpider({ rules, handlers });

const options: SpiderOptions<{ sku: string }> = { startUrls: ["https://shop.test/"], rules, handlers };
const spider: Spider<{ sku: string }> = defineSpider(options);
spider.options.startUrls?.map(String);
options.startUrls?.length;

async function* fromDatabase() {
  yield { url: "https://shop.test/", meta: { row: 1, tags: ["a"] } };
}
defineSpider<{ row: unknown }>({
  startUrls: fromDatabase,
  handlers: {
    parse(page) {
      page.follow(null);
      page.follow([page.css("a").attr("href"), null], {
        meta: { category: { id: 1 } },
        json: { page: 2 },
        follow: true,
      });
      page.submit("form", { fields: { q: "tea" }, handler: "parse" });
      page.resolve("/a").trim();
      return { row: page.request.meta.row ?? page.request.meta.sitemap?.lastmod ?? page.robots?.noindex };
    },
  },
});
