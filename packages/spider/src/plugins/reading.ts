import type { Extension, Request } from "@crawl/core";
import { charsetOf, type Source } from "@crawl/html";

/** How a spider's pages are turned into text and trees. */
export interface ReadingOptions {
  /** `"browser"` builds the tree that a browser's inspector shows, with implied elements such as `tbody`. It is slower. */
  parser?: Source["parser"];
  /** Overrides a wrong or missing charset. Default: as a browser would pick it. */
  charset?: string;
}

/** Sets `parser` and `charset` on each response, where everything that reads the page finds them. */
export function reading({ parser, charset }: ReadingOptions): Extension[] {
  if (parser === undefined && charset === undefined) return [];
  // An unknown name throws here, before any request.
  charsetOf({ body: "", charset });
  const marking = (
    name: string,
    stage: Extension["stage"],
    marks: (request: Request) => ReadingOptions,
  ): Extension => ({
    name,
    stage,
    pagesOnly: true,
    async fetch(request, next) {
      const fetched = await next(request);
      return "status" in fetched
        ? Object.assign(fetched, marks(request), "charset" in fetched && { charset: fetched.charset })
        : fetched;
    },
  });
  return [
    // `charset` describes the server's bytes. A rendered page comes back from the browser as UTF-8, so it gets only
    // `parser`.
    marking("reading", "guard", ({ render }) => (render ? { parser } : { parser, charset })),
    // Automatic rendering reuses the plain response at this stage, which may have come from the cache, so it needs the
    // charset too.
    marking("cached-charset", "prepare", ({ render }) => (render ? {} : { charset })),
    marking("charset", "transport", () => ({ charset })),
  ];
}
