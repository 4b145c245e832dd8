import { kindOfLink, type Reference } from "./kinds.ts";

/** RFC 8288: an address in angle brackets, then parameters, whose quoted values may hold commas. */
const LINK = /<([^<>]*)>((?:"[^"]*"|[^,"<])*)/g;
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))/g;

/** The canonical and hreflang targets in a `Link` header. A page's `<base>` does not apply to them. */
export function* headerReferences(header: string, url: string): Generator<Reference> {
  for (const [, address = "", parameters = ""] of header.matchAll(LINK)) {
    const attributes: Record<string, string> = {};
    for (const [, name = "", quoted, bare = ""] of parameters.matchAll(PARAMETER))
      attributes[name.toLowerCase()] ??= quoted ?? bare;
    const kind = kindOfLink(attributes);
    if (kind === "canonical" || kind === "hreflang")
      yield { value: URL.parse(address, url)?.href ?? address, kind, text: attributes.hreflang ?? "" };
  }
}
