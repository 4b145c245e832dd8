import { Tokenizer } from "htmlparser2";

/** Makes a function that gives the `content` of a page's meta tags named `robots` or `name`. */
export function metaReader(name: string): (body: Uint8Array) => string[] {
  const names = name === "*" ? ["robots"] : ["robots", name];
  const either = `(?:${names.join("|")})`;
  // The pattern starts with the rare word and not with "name", so that the search skips most of the page.
  const hint = new RegExp(String.raw`${either}[\s"'/>](?<=name\s*=[\s"']*${either}[^])`, "gi");
  return (body) => {
    // Directives are ASCII, which is the same bytes in every charset but for the zeros of UTF-16, so nothing is decoded.
    const html = Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString("latin1").replaceAll("\0", "");
    let lastHint = -1;
    while (hint.test(html)) lastHint = hint.lastIndex - 1;
    return lastHint < 0 ? [] : readContents(html, names, lastHint);
  };
}

/** The tokenizer knows comments and scripts and, unlike the parser, takes linear time on deep nesting. */
function readContents(html: string, names: readonly string[], lastHint: number): string[] {
  const contents: string[] = [];
  let meta: Map<string, string> | undefined;
  let attribute = "";
  let value = "";

  function endTag(position: number): void {
    if (meta && names.includes(meta.get("name")?.trim().toLowerCase() ?? "")) contents.push(meta.get("content") ?? "");
    if (position >= lastHint) tokenizer.pause();
  }
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        meta = html.slice(start, end).toLowerCase() === "meta" ? new Map() : undefined;
      },
      onattribname(start, end) {
        attribute = html.slice(start, end).toLowerCase();
        value = "";
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!meta?.has(attribute)) meta?.set(attribute, value);
      },
      onopentagend: endTag,
      onselfclosingtag: endTag,
      oncdata: ignore,
      onclosetag: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(html);
  return contents;
}
