import { unescape as percentDecode } from "node:querystring";
import lazy from "#lazy";

/** A file or a response. A crawl's page fits as it is. */
export interface DocumentSource {
  /** Where it came from. Its last part is the file's name. */
  url?: string;
  body: Uint8Array;
  /** Only `content-type` and `content-disposition` are read, by these lower-case names. Default: none. */
  headers?: Record<string, string | undefined>;
  /** Overrides the charset of a text file. Default: none. */
  charset?: string;
}

export interface DocumentText {
  title: string | null;
  markdown: string;
}

/** A type of document of your own. */
export interface DocumentType<Page = DocumentSource> {
  /** How the names of such files end, as in `[".ics"]`. */
  extensions?: readonly string[];
  read: (page: Page & { text: () => string }) => Read | Promise<Read>;
}

type Read = { title?: string | null; markdown: string };
type Clues = Partial<DocumentSource>;
type Types = Readonly<Record<string, Pick<DocumentType, "extensions">>>;

export const TEXT = "text/plain";
export const MARKDOWN = "text/markdown";
export const PDF = "application/pdf";
/** Stands for every format that the converter reads, since it tells them apart by their bytes. */
export const CONVERTED = "application/x-office";
/** A ZIP or an OLE file, which only the converter can tell from an archive. */
export const CONTAINER = "application/x-container";

const CONTAINER_MARKS = ["PK\x03\x04", "\xd0\xcf\x11\xe0"];

const BUILT_IN: Types = {
  [TEXT]: { extensions: ["txt", "text"] },
  [MARKDOWN]: { extensions: ["md", "markdown"] },
  [PDF]: { extensions: ["pdf"] },
  [CONVERTED]: {
    extensions: "doc docx docm ppt pptx pptm pps ppsx xls xlsx xlsm xlsb odt ods odp rtf epub".split(" "),
  },
};
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/^text\/x-markdown$/, MARKDOWN],
  [/\/(?:x-)?pdf$/, PDF],
  [/\/(?:x-)?(?:rtf|msword|epub\+zip)$|\/vnd\.ms-(?:word|excel|powerpoint)|officedocument\./, CONVERTED],
  [/\.opendocument\.(?:text|spreadsheet|presentation)$/, CONVERTED],
];
/** What servers send when they do not know, or want a browser to save the file. */
const SAYS_NOTHING = /^$|\/(?:octet-?stream|(?:x-|force-)?download|(?:x-)?binary|unknown|zip|x-zip-compressed)$/;
/** A script's own extension says nothing of what it sends, and nor does a version number. */
const NO_EXTENSION = /^(?:|php|as[hp]x?|jsp|cgi|cfm|do|action|\d+(?:v\d+)?)$/;

/** The name that the server offers for the file, or else the last part of its address. */
export function fileNameOf({ url = "", headers }: Clues): string {
  const header = headers?.["content-disposition"];
  // Some servers leave out the first part, which the parser would then take the name for.
  const offered = header && lazy.contentDisposition().parse(`inline; ${header}`).parameters.filename;
  const path = offered || (URL.parse(url)?.pathname ?? url).replace(/;.*/, "");
  return percentDecode(path).split(/[/\\]/).at(-1) ?? "";
}

export const extensionOf = (name: string): string => /\.(\w{1,10})$/.exec(name)?.[1]?.toLowerCase() ?? "";

function typeNamed(name: string, types: Types): string | undefined {
  const endsIn = (extension: string) => name.toLowerCase().endsWith(extension.toLowerCase().replace(/^\.?/, "."));
  return Object.keys(types).find((type) => types[type]?.extensions?.some(endsIn));
}

const declaredType = ({ headers }: Clues): string =>
  (headers?.["content-type"] ?? "")
    .replace(/[;,].*/s, "")
    .trim()
    .toLowerCase();

/**
 * The document type that the headers and the file name claim. It is `""` if they say nothing, and `undefined` if they
 * claim something that is not a document.
 */
function claimedType(clues: Clues, own: Types): string | undefined {
  const declared = declaredType(clues);
  const isVague = SAYS_NOTHING.test(declared);
  if (isVague || declared === TEXT) {
    const name = fileNameOf(clues);
    const named = typeNamed(name, own) ?? typeNamed(name, BUILT_IN);
    if (named || isVague) return named ?? (NO_EXTENSION.test(extensionOf(name)) ? "" : undefined);
  }
  const known = [...Object.keys(own), ...Object.keys(BUILT_IN)].find((type) => type.toLowerCase() === declared);
  return known ?? SPELLINGS.find(([spelling]) => spelling.test(declared))?.[1];
}

export const headOf = (body: Uint8Array): string => Buffer.from(body.subarray(0, 1024)).toString("latin1");

/** A key of `own`, one of the built-in types, or nothing if it is no document. */
export function typeOf(source: DocumentSource, own: Types): string | undefined {
  const claimed = claimedType(source, own);
  if (claimed && Object.hasOwn(own, claimed)) return claimed;
  const head = headOf(source.body);
  // A script that sends a file often leaves its default type, text/html, in place.
  if (/^\s*%PDF-\d/.test(head)) return PDF;
  if (head.startsWith("{\\rtf")) return CONVERTED;
  const mayBeAnything = claimed !== undefined || /^$|html$|octet-stream$/.test(declaredType(source));
  if (mayBeAnything && CONTAINER_MARKS.some((mark) => head.startsWith(mark)))
    return claimed === CONVERTED ? claimed : CONTAINER;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the MIME Sniffing standard tells binary files by them
  const isBinary = /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/.test(head) && !/^(?:\xff\xfe|\xfe\xff)/.test(head);
  if (claimed === TEXT && isBinary && !/utf-?16/i.test(source.headers?.["content-type"] ?? "")) return undefined;
  if (claimed !== "") return claimed;
  // What starts with a bracket is markup or JSON.
  return isBinary || /^(?:\xef\xbb\xbf)?\s*(?:[<[{]|$)/.test(head) ? undefined : TEXT;
}

/**
 * Whether `readDocument` may find a document in it, going by as much as is known: a link's `url`, a response's
 * `headers` too, or its `body` as well. `types` are your own, as `readDocument` takes them.
 *
 * ```ts
 * const reports = links.filter(({ url }) => mayBeDocument({ url }));
 * ```
 */
export function mayBeDocument(clues: Partial<DocumentSource>, types: Types = {}): boolean {
  if (clues.body) return typeOf(clues as DocumentSource, types) !== undefined;
  const claimed = claimedType(clues, types);
  return clues.headers ? claimed !== undefined : Boolean(claimed);
}
