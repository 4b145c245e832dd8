import type { Context, Plugin, Request } from "@crawl/core";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}
type Validation<Item> = { readonly value: Item; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** The part of the Standard Schema interface that is used. zod, valibot and arktype all have it. */
export interface Schema<Item> {
  readonly "~standard": { readonly validate: (value: unknown) => Validation<Item> | Promise<Validation<Item>> };
}

const ISSUES_SHOWN = 3;

function describe({ message, path = [] }: Issue): string {
  const keys = Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
  return keys.length > 0 ? `${keys.join(".")}: ${message}` : message;
}

/** Converts the handlers' items before any other plugin sees them, and drops those that do not fit. */
export function schemaCheck<Item>(schema: Schema<Item>): Plugin<Item> {
  async function convert(item: unknown, url: string, { logger }: Context): Promise<Item | null> {
    const validate = async (): Promise<Validation<Item>> => schema["~standard"].validate(item);
    const validation = await validate().catch((error: unknown) => ({ issues: [{ message: String(error) }] }));
    if (!validation.issues) return validation.value;
    const more = validation.issues.length > ISSUES_SHOWN ? `; and ${validation.issues.length - ISSUES_SHOWN} more` : "";
    const issues = validation.issues.slice(0, ISSUES_SHOWN).map(describe).join("; ");
    logger.warn(`${url} gave an item that does not fit the schema, and is dropped: ${issues}${more}`, { url });
    return null;
  }
  const converted = new WeakSet<Request>();
  return {
    name: "schema",
    newLinksOnly: true,
    async extract(page, harvest, context) {
      const kept: Item[] = [];
      for (const item of harvest.items) {
        const value = await convert(item, page.url, context);
        if (value !== null && value !== undefined) kept.push(value);
      }
      harvest.dropped = (harvest.dropped ?? 0) + harvest.items.length - kept.length;
      harvest.items = kept;
      if (!harvest.failed) converted.add(page.request);
    },
    // An error handler's items meet no `extract` hook.
    item: (item, context, request) =>
      request && !request.auxiliary && !converted.has(request) ? convert(item, request.url, context) : undefined,
  };
}
