import type { Context, Extension, RequestInit, Rule } from "@crawl/core";

declare module "@crawl/core" {
  interface Provides {
    /** Tests for what is a page besides HTML, by address and Content-Type, among all that an archive or a cache holds. */
    pageTypes?: Record<string, (url: string, type: string) => boolean>;
  }
}

const BATCH = 2000;

async function* listed({ provided }: Context): AsyncGenerator<string> {
  const tests = Object.values(provided("pageTypes"));
  for (const list of Object.values(provided("storedPages"))) {
    for await (const { url, type } of list()) {
      const isPage = /html/i.test(type || "html") || tests.some((test) => test(url, type));
      if (isPage && !url.endsWith("/robots.txt")) yield url;
    }
  }
}

/**
 * Crawls every page of an archive or a cache, a batch at a time. The rules route them as they do a sitemap's pages,
 * but no link is followed, since it could only lead to a page that is listed too, or to one that is missing.
 */
export const storedPages = (rules: readonly Rule[]): Extension => ({
  name: "stored-pages",
  setup(context) {
    const routes = (rules.length > 0 ? rules : [{ handler: "parse" }]).map(context.route);
    const urls = listed(context);
    return {
      async idle() {
        // A resumed crawl has seen the first batches already. They add nothing to its queue, so the loop goes on until
        // one does.
        for (let isOver = false; !isOver && context.stats.queued === 0 && !context.signal.aborted; ) {
          const batch: RequestInit[] = [];
          while (batch.length < BATCH && !isOver) {
            const { value: url, done } = await urls.next();
            isOver = done === true;
            const route = done ? undefined : routes.find(({ matches }) => matches(url));
            const request = route?.toRequest({ url, widensScope: true, meta: { follow: false } });
            if (request) batch.push(request);
            else if (!done) context.count("Stored pages that no rule took");
          }
          await context.add(batch);
        }
      },
    };
  },
});
