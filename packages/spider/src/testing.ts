import { createEngine, type Extension, type Failure, provided, type Request, type RequestInit } from "@crawl/core";
import { pageHandlers } from "./page.ts";
import { reading } from "./plugins/reading.ts";
import { requestCheck } from "./plugins/request-check.ts";
import { schemaCheck } from "./plugins/schema.ts";
import type { Spider } from "./spider.ts";

/** A saved page. */
export interface TestPage {
  url: string;
  body: string | Uint8Array;
  /** Default: the type `text/html`. */
  headers?: Record<string, string>;
  /** Default: 200. */
  status?: number;
  meta?: RequestInit["meta"];
}

/**
 * Runs one of a spider's handlers on a saved page, with no network. It gives the items, through the spider's schema,
 * and the requests that the handler made, with absolute URLs. It rejects with whatever the handler throws.
 *
 * ```ts
 * const { items, requests } = await runHandler(spider, "product", { url, body: readFileSync("kettle.html") });
 * ```
 */
export async function runHandler<Item>(
  spider: Spider<Item>,
  name: string,
  { url, body, headers = {}, status = 200, meta }: TestPage,
): Promise<{ items: Item[]; requests: RequestInit[] }> {
  const { handlers, errorHandlers, schema, plugins = [], logger, charset, parser } = spider.options;
  const named = Object.fromEntries(Object.entries(headers).map(([key, value]) => [key.toLowerCase(), value]));
  const response = { url: new URL(url).href, status, headers: { "content-type": "text/html", ...named } };
  const items: Item[] = [];
  const requests: RequestInit[] = [];
  let failure: Failure | undefined;
  const saved: Extension = {
    name: "saved-page",
    stage: "transport",
    provides: { conversions: provided(plugins.flat(), "conversions") },
    fetch: async () => ({ ...response, body: typeof body === "string" ? Buffer.from(body) : body }),
    admit(request, page) {
      if (!page) return undefined;
      const { id: _id, fragment: _fragment, depth: _depth, from: _from, ...asked }: Request = request;
      requests.push(asked);
      return { skip: "test" };
    },
    on: {
      item: ({ item }) => items.push(item as Item),
      fail: (event) => {
        failure = event;
      },
    },
  };
  const declared = (): string[] => [
    "render",
    "proxy",
    "cache",
    "download",
    ...plugins.flat().flatMap((each) => each.requestOptions ?? []),
  ];
  const { warn } = logger ?? console;
  const log = {
    debug() {},
    info() {},
    warn: (message: string) => message.startsWith(`${response.url} failed`) || warn.call(logger, message),
  };
  await createEngine<Item>({ errorHandlers, logger: log })
    .use([requestCheck([], declared), pageHandlers(handlers)])
    // A string is text already, whatever charset the page declares.
    .use(reading({ parser, charset: typeof body === "string" ? "utf-8" : charset }))
    .use(saved)
    .use(schema ? schemaCheck(schema) : [])
    .run({ url, handler: name, meta, handleStatuses: [status] });
  if (failure) throw (failure.error as Error).cause ?? failure.error;
  return { items, requests };
}
