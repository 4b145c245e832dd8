// A spider that uses what the packages load on demand.
import { toMarkdown } from "@crawl/html/markdown";
import { defineSpider } from "@crawl/spider";

const site = process.argv[2];

defineSpider({
  startUrls: [{ url: `${site}/feed.xml`, handler: "feed" }],
  parser: "browser",
  handlers: {
    feed(page) {
      page.follow("/products/kt-1", { handler: "product" });
      return { root: page.xml().documentElement?.nodeName };
    },
    product: (page) => ({ name: page.xpath("//h1/text()").get(), markdown: toMarkdown(page.css("h1")).trim() }),
  },
  onItem: (item) => console.log(JSON.stringify(item)),
}).start();
