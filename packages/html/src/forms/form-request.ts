import { labelToName } from "@exodus/bytes/encoding.js";
import { linkResolver } from "../links.ts";
import { charsetOf, detach, nameOf, type Source } from "../parse/source.ts";
import { unlimitedTreeOf } from "../parse/tree.ts";
import type { Selection } from "../select/select.ts";
import { formsOf } from "./controls.ts";
import { encodeBody, urlEncoded } from "./encode.ts";
import { entriesOf, type FormFields } from "./entries.ts";
import { findButton, findForm } from "./find.ts";

/** How a form is filled in and sent. */
export interface FormOptions {
  /**
   * Values that replace the form's own, or are added to them. An array repeats the name, `null` leaves it out, and
   * `true` or `false` ticks or clears a checkbox. Default: none.
   */
  fields?: FormFields;
  /** The submit button: its name, value or label, a selector or a selection; `false` for none. Default: the first. */
  click?: string | Selection | boolean;
}

/** A request, which fits both a crawl and `fetch(request.url, request)`. */
export interface FormRequest {
  url: string;
  method: "GET" | "POST";
  /** For a POST, `content-type` and `origin`. */
  headers: Record<string, string>;
  body?: string;
  /**
   * For a multipart form whose charset is not UTF-8: the bytes that a browser sends, where they differ from `body`'s. A crawl
   * sends these. With `fetch`, pass `Buffer.from(bodyBase64, "base64")` as the body.
   */
  bodyBase64?: string;
}

function charsetFor(accepted: string | undefined, source: Source): string {
  const names = accepted?.split(/[\s,]+/).map(labelToName) ?? [];
  const charset = names.find(Boolean) ?? charsetOf(source);
  return /^(?:utf-|replacement)/i.test(charset) ? "UTF-8" : charset;
}

/**
 * The request that a browser sends for a form. `form` is a selector or a selection for the form, one of its controls or
 * an element around it. Without one, it is the first form that has the most of the `fields`.
 *
 * ```ts
 * const { url, method, headers, body } = formRequest(page, "#search", { fields: { q: "kettle" } });
 * ```
 */
export function formRequest(source: Source, form?: string | Selection, options: FormOptions = {}): FormRequest {
  const { fields = {}, click } = options;
  const page = nameOf(source);
  const tree = unlimitedTreeOf(source);
  const found = findForm(tree, formsOf(tree), form, Object.keys(fields), page);
  const button = findButton(tree, found, click, page);
  const setting = (name: string) => button?.element.attribs[`form${name}`] ?? found.element.attribs[name];

  // An empty action means the page itself, whatever its <base>.
  const action = setting("action")?.trim() || source.url || "";
  const url = linkResolver(source)(action);
  if (!url && !source.url) throw new TypeError("A form's address depends on its page's: pass { url, body }");
  const method = setting("method")?.toUpperCase();
  if (!url || !/^https?:$/.test(url.protocol) || method === "DIALOG") {
    const why = method === "DIALOG" ? "it only closes a dialog" : `its action is "${action}"`;
    throw new Error(`The form in ${page} sends no request: ${why}`);
  }
  url.hash = "";

  const charset = charsetFor(found.element.attribs["accept-charset"], source);
  const entries = entriesOf(tree, found.controls, button, fields, charset);
  if (method !== "POST") {
    url.search = `?${urlEncoded(entries, charset)}`;
    return { url: url.href, method: "GET", headers: {} };
  }
  const { type, body, bodyBase64 } = encodeBody(entries, setting("enctype")?.toLowerCase(), charset);
  const origin = URL.parse(source.url ?? "")?.origin;
  const headers = { "content-type": type, ...(origin && { origin }) };
  return { url: url.href, method, headers, body: detach(body), ...(bodyBase64 && { bodyBase64 }) };
}
