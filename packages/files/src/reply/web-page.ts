import { lastSegment, split } from "../names.ts";
import type { Clues } from "./clues.ts";

const PAGE_EXTENSION = /^[sx]?html?$/;
const DOCUMENT = /<(?:!doctype\s+html|html)[\s>]/i;
const PAGE_TAG = /^<(?:head|body|title|meta|link|style|script|iframe|form|div|center|h\d|p|br?|a)[\s/>]/i;

/** Whether a web page came where a file was asked for, as a log-in or a check for robots does, with status 200. */
export function isUnaskedPage(clues: Clues, name: string | undefined): boolean {
  const { type = "text/html", head, sniffedExtension, hasSignature } = clues;
  const asked = [name ?? "", clues.offeredName, lastSegment(clues.url)].map((each) => split(each).extension ?? "");
  // An attachment is what the site means to hand out: many a spreadsheet is an HTML table.
  if (clues.isAttachment || asked.some((extension) => PAGE_EXTENSION.test(extension))) return false;
  if (sniffedExtension !== undefined && sniffedExtension !== "xml") return false;
  // As UTF-8, which drops a byte order mark.
  const text = new TextDecoder().decode(head).trimStart();
  const isDocument = text.startsWith("<") && DOCUMENT.test(text);
  const lacksSignature = sniffedExtension === undefined && asked.some((each) => each !== "xml" && hasSignature(each));
  if (!/^(?:text\/html|application\/xhtml\+xml)$/.test(type))
    return isDocument && (lacksSignature || (clues.typeExtension !== "xml" && hasSignature(clues.typeExtension)));
  // Scripts declare whatever they send as HTML unless told otherwise, so the type alone proves nothing.
  const isFragment = PAGE_TAG.test(text.replace(/<!--.*?-->/gs, "").trimStart());
  return isDocument || isFragment || (lacksSignature && clues.type !== undefined && !head.includes(0));
}
