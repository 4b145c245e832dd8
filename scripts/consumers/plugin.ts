// A third party's plugin, typed with @crawl/core, fits a spider. With two copies of core, it would not compile.
import type { Extension } from "@crawl/core";
import { defineSpider } from "@crawl/spider";

declare module "@crawl/core" {
  interface RequestMeta {
    label?: string;
  }
}

const labels: Extension = {
  name: "labels",
  fetch: (request, next) => next({ ...request, headers: { ...request.headers, "x-label": request.meta.label ?? "" } }),
};

await defineSpider({
  startUrls: [{ url: `${process.argv[2]}/products/kt-1`, meta: { label: "kettle" } }],
  plugins: [labels],
  handlers: { parse: (page) => ({ sku: page.css(".sku::text").get(), label: page.request.meta.label?.toUpperCase() }) },
  onItem: (item) => console.log(JSON.stringify(item)),
}).start();
