import { charsetOf, decode, type Source } from "../parse/source.ts";

/** A part of a document's text, and the ASCII text to put in its place. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

const ESCAPE = 0x1b;

/** White space and punctuation below "@". In no charset but UTF-16 and ISO-2022-JP is it part of a longer character. */
const isMark = (code: number): boolean => code < 0x40 && (code < 0x30 || code > 0x39) && code !== ESCAPE;

/**
 * Turns offsets in the text, which must not decrease, into offsets in the bytes. Each is next to a mark, and the nth
 * mark in the text is the nth in the bytes, however many bytes the characters between them take, valid or not.
 */
function byteOffsets(text: string, bytes: Uint8Array, hasShifts: boolean): (offset: number) => number {
  let [character, byte] = [0, 0];
  function toNextMark(): void {
    for (let shifted = false; byte < bytes.length; byte++) {
      if (hasShifts && bytes[byte] === ESCAPE) {
        shifted = bytes[byte + 1] === 0x24 || bytes[byte + 2] === 0x49;
        byte += 2;
      } else if (!shifted && isMark(bytes[byte] as number)) return;
    }
  }
  return (offset) => {
    for (; character < offset; character++) {
      if (!isMark(text.charCodeAt(character))) continue;
      toNextMark();
      byte++;
    }
    if (!isMark(text.charCodeAt(offset - 1))) toNextMark();
    return byte;
  };
}

/** Makes edits, whose offsets are in the decoded text, in the body itself. No other byte changes. */
export function splice(source: Source, edits: Edit[]): Buffer {
  const { body } = source;
  const text = decode(source);
  const bytes = typeof body === "string" ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.length);
  const charset = charsetOf(source).toUpperCase();
  const isWide = charset.startsWith("UTF-16");
  const bom = isWide && bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE(0)) ? 2 : 0;
  const toByte = isWide ? (offset: number) => bom + offset * 2 : byteOffsets(text, bytes, charset === "ISO-2022-JP");
  const parts: Buffer[] = [];
  let kept = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    const put = Buffer.from(edit.text, isWide ? "utf16le" : "latin1");
    parts.push(bytes.subarray(kept, toByte(edit.start)), charset === "UTF-16BE" ? put.swap16() : put);
    kept = toByte(edit.end);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}
