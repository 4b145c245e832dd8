import { defineSpider } from "@crawl/spider";
import { recordingLogger, scratch, serve } from "./support.ts";

const parse = (page) => ({ url: page.url, title: page.css("h1").text(), depth: page.request.depth });

/** Serves a site, and gives functions that edit it and crawl it incrementally: `again` tells the changes by path. */
export async function watchedSite(routes, spiderOptions) {
  const site = await serve(routes);
  const spider = defineSpider({
    startUrls: [site.origin],
    discoverSitemaps: true,
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse },
    retries: 0,
    retryDelayMs: 5,
    incremental: true,
    stateDir: scratch("state"),
    ...spiderOptions,
  });
  function run(changedRoutes, options) {
    Object.assign(site.routes, changedRoutes);
    site.hits.length = 0;
    return spider.start({ logger: recordingLogger(), ...options });
  }
  async function again(changedRoutes, options) {
    const { items } = await run(changedRoutes, options);
    return Object.fromEntries(items.map(({ url, change }) => [url.slice(site.origin.length), change]));
  }
  return { site, run, again };
}
