// The spider of broad.mjs. Every name resolves to loopback, and all end in the same two labels, as those under co.uk do.
import { defineSpider } from "@crawl/spider";

export default ({ hosts, port }) =>
  defineSpider({
    startUrls: Array.from({ length: Number(hosts) }, (_, n) => `http://shop${n}.co.test:${port}/`),
    lookup: (_name, _options, answer) => answer(null, "127.0.0.1", 4),
    proxy: false,
    handlers: {
      parse(page) {
        if (page.request.depth === 0) page.follow("/inside");
        return { url: page.url };
      },
    },
  });
