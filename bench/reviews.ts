import { defineSpider } from "@crawl/spider";

export default defineSpider({
  sitemapUrls: ["http://127.0.0.1:8600/sitemap.xml"],
  perHost: 32,
  handlers: {
    parse({ url, css }) {
      return { url, reviews: css("article.review h3::text").getAll() };
    },
  },
});
