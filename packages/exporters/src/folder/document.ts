/** YAML 1.1 reads these as booleans or null, so as keys they need quotes. */
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
/** JSON leaves these as they are, but YAML forbids them or takes them for line breaks. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** A longer key has to be introduced by `?`. */
const MAX_SIMPLE_KEY = 1000;
/** Deeper values are written as a string of JSON, since readers run out of stack. */
const MAX_DEPTH = 50;

function quoted(text: string): string {
  return JSON.stringify(text.replace(/\p{Surrogate}/gu, "\uFFFD")).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function keyOf(key: string): string {
  const text = /^[a-z_][\w-]*$/i.test(key) && !KEYWORD.test(key) ? key : quoted(key);
  return text.length > MAX_SIMPLE_KEY ? `? ${text}\n ` : text;
}

/** Flow style, with every string quoted, so that YAML 1.1 and 1.2 both read back the JSON value. */
function yamlOf(value: unknown, depth = 0): string {
  if (typeof value === "string") return quoted(value);
  if (depth > MAX_DEPTH) return quoted(JSON.stringify(value));
  if (Array.isArray(value)) return `[${value.map((member) => yamlOf(member, depth + 1)).join(", ")}]`;
  if (typeof value === "object" && value !== null)
    return `{${Object.entries(value)
      .map(([key, member]) => `${keyOf(key)}: ${yamlOf(member, depth + 1)}`)
      .join(", ")}}`;
  // To YAML 1.1, 1e-7 is a string.
  return String(value).replace(/^(-?\d+)e/, "$1.0e");
}

/** An item as a file: its `markdown`, under its other keys as front matter. */
export function documentOf({ url, ...item }: Record<string, unknown>): string {
  const body = typeof item.markdown === "string" ? item.markdown : "";
  if (item.markdown === body || item.markdown === null) delete item.markdown;
  // An incremental crawl's `change` describes one run, and the file outlives that run.
  if (item.change === "new" || item.change === "changed") delete item.change;
  const lines = [["url", url] as const, ...Object.entries(item)].map(
    ([key, value]) => `${keyOf(key).replace("\n ", "\n")}: ${yamlOf(value)}\n`,
  );
  return `---\n${lines.join("")}---\n${body && `\n${body}${body.endsWith("\n") ? "" : "\n"}`}`;
}

/** Whether a text is a page's file still, perhaps edited or reformatted, and not something put in its place. */
export function isDocumentOf(url: string, text: string): boolean {
  const frontMatter = /^\uFEFF?---\r?\n([\s\S]*?)\n---/.exec(text)?.[1] ?? "";
  return frontMatter.includes(quoted(url).slice(1, -1));
}
