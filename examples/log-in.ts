// Signs in to the members' shop, and saves each tea with its picture.
import { defineSpider } from "@crawl/spider";

const site = process.argv[2] ?? "http://127.0.0.1:8080";

const { items } = await defineSpider({
  startUrls: [`${site}/members/`],
  login: { url: "/login", fields: { user: "demo", pass: "demo" } },
  files: "out/teas",
  rules: [{ match: /\/members\//, handler: "parse", follow: true }],
  handlers: {
    parse: (page) =>
      page.css(".card").map((card) => ({
        name: card.css("h2").text(),
        image: page.download(card.css("img").attr("src")),
      })),
  },
}).start();

console.log(items);
