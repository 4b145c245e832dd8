import type { Logger } from "@crawl/core";
import { type Conversion, compileFields, type FieldValue, type Source } from "@crawl/html";

/**
 * The most compiled selectors to cache. A handler may build its selectors from a page's text, so they have no bound.
 */
const MAX_CACHED = 500;

/** Reads single fields for one run. A selector is compiled once, and warns once of a value that it cannot convert. */
export function fieldReader(
  conversions: Record<string, Conversion>,
  logger: Logger,
): (page: Source, selector: string, all?: boolean) => FieldValue {
  const compiled = new Map<string, (page: Source) => Record<string, FieldValue>>();
  const onWarning = ({ message, url }: { message: string; url: string | undefined }): void =>
    logger.warn(message, { url });
  return (page, selector, all = false) => {
    const key = `${all} ${selector}`;
    const read = compiled.get(key) ?? compileFields({ [selector]: { selector, all } }, { conversions, onWarning });
    if (compiled.size >= MAX_CACHED) compiled.clear();
    compiled.set(key, read);
    return read(page)[selector] ?? null;
  };
}
