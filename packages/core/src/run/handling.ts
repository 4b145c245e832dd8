import { andThen, isPending } from "../awaitable.ts";
import type { Awaitable, Failure, Follow, Page, Response, Yield } from "../contract/page.ts";
import type { Harvest } from "../contract/plugin.ts";
import type { Request, RequestInit, Target } from "../contract/request.ts";
import { isRetryRequest, messageOf } from "../errors.ts";
import { isExtracted } from "../roles.ts";
import { Batch } from "./admission.ts";
import type { Refined } from "./delivery.ts";
import { handlerError } from "./failure-log.ts";
import type { Parts } from "./parts.ts";
import { initOf } from "./requests.ts";

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

const isItem = (item: unknown): boolean => item !== undefined && item !== null;

async function gathered(items: AsyncIterable<unknown>): Promise<unknown[]> {
  const all: unknown[] = [];
  for await (const item of items) if (isItem(item)) all.push(item);
  return all;
}

function listOf(value: unknown): Awaitable<unknown[]> {
  if (typeof value !== "object" || value === null) return isItem(value) ? [value] : [];
  if (Symbol.iterator in value) return [...(value as Iterable<unknown>)].filter(isItem);
  return Symbol.asyncIterator in value ? gathered(value as AsyncIterable<unknown>) : [value];
}

const itemsOf = <Item>(yielded: Yield<Item>): Awaitable<Item[]> => andThen(yielded, listOf) as Awaitable<Item[]>;

function followInto(add: (init: RequestInit) => void): Follow {
  return (targets, options) => {
    const many = typeof targets === "object" && targets !== null && Symbol.iterator in targets;
    for (const target of (many ? targets : [targets]) as Iterable<Target | undefined>) {
      if (target !== undefined && target !== null) add(initOf(target, options));
    }
  };
}

function warnTooLate<Item>({ control }: Parts<Item>, { url }: RequestInit, page: string): void {
  const advice = "Await the work that follows it, or return its promise.";
  control.logger.warn(`${url} is not fetched: it was followed after the handler of ${page} had returned. ${advice}`, {
    url: page,
  });
}

/**
 * The first part of an item's way. The handler reads the page, `transform` hooks reshape its items, `extract` hooks
 * compare them with the last run's and wait for their files, and `item` hooks have the last word. What was followed is
 * queued meanwhile. The way goes on in `finish`, where the run is judged and published. It gives nothing if a `redo`
 * hook has discarded the handler's work.
 */
export async function handle<Item>(
  parts: Parts<Item>,
  request: Request,
  response: Response,
): Promise<({ page: Page } & Refined<Item>) | undefined> {
  const { bus, control, delivery, network } = parts;
  let isOver = false;
  const batch = new Batch(parts, request);
  const links: RequestInit[] = [];
  const unfollow = (link: RequestInit): unknown => batch.remove(link) && links.splice(links.lastIndexOf(link), 1);
  const harvest: Writable<Harvest<Item>> = { items: [], links, failed: false, dropped: 0, unfollow };
  // Not by `merge`: V8 sees that its objects live long, and would put each page straight into the old generation.
  const page: Page = Object.assign<object, Response, Omit<Page, keyof Response>>({}, response, {
    request,
    follow: followInto((init) => {
      if (isOver) return warnTooLate(parts, init, response.url);
      const link = batch.add(init, page);
      if (link && isExtracted(request)) links.push(link);
    }),
    skip: (urls, reason, options) => batch.skip(urls, reason, options?.exclude),
    skipIfQueued: (url) => !isOver && batch.skipIfQueued(url),
    flush: () => {
      control.signal.throwIfAborted();
      return (async () => batch.flush())();
    },
  });
  let thrown: unknown;
  try {
    if (request.handler !== null) harvest.items = await itemsOf(bus.handler(request.handler)(page));
  } catch (error) {
    // The page is not the one that was wanted, so neither are its links.
    isOver = isRetryRequest(error);
    if (isOver) throw error;
    harvest.failed = true;
    // An error that says whether it is permanent is a verdict on the page, and no fault in the handler's code.
    const isAboutPage = network.streamErrors.has(Object(error)) || typeof Object(error).permanent === "boolean";
    thrown = isAboutPage ? error : handlerError(request.handler ?? "parse", error);
  }
  if (bus.mayRedo && isExtracted(request) && (await bus.redo(page, harvest))) {
    isOver = true;
    return undefined;
  }
  try {
    if (bus.transforms && isExtracted(request)) {
      const transformed = await bus.transform(harvest.items, page);
      harvest.items = transformed.kept;
      harvest.dropped = transformed.dropped.length;
      if (harvest.dropped > 0) harvest.transformed = transformed;
    }
  } catch (error) {
    Object.assign(harvest, { items: [], failed: true });
    thrown = error;
  }
  try {
    const extracting = isExtracted(request) ? bus.extract(page, harvest) : undefined;
    if (isPending(extracting)) await extracting;
  } finally {
    isOver = true;
    const flushing = batch.flush();
    if (isPending(flushing)) await flushing;
  }
  if (harvest.failed) throw thrown;
  const { items, dropped } = bus.refinesItems
    ? await delivery.refine(harvest.items, request)
    : { items: harvest.items, dropped: 0 };
  return { page, items, dropped: dropped + (harvest.dropped ?? 0) };
}

/** Gives a failure to its request's error handler, if it has one. */
export async function handleFailure<Item>(parts: Parts<Item>, failure: Failure): Promise<Refined<Item>> {
  const { request } = failure;
  try {
    if (request.errorHandler !== undefined) {
      const batch = new Batch(parts, request, `failed ${request.id}`);
      let isOver = false;
      const follow = followInto((init) => (isOver ? warnTooLate(parts, init, failure.url) : batch.add(init)));
      const items = await itemsOf(parts.bus.errorHandler(request.errorHandler)({ ...failure, follow }));
      isOver = true;
      await batch.flush();
      return await parts.delivery.refine(items, request);
    }
  } catch (error) {
    parts.control.logger.warn(`Error handler "${request.errorHandler}" failed on ${failure.url}: ${messageOf(error)}`);
  }
  return { items: [], dropped: 0 };
}
