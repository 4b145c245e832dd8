import { fieldOf, type Head, parseHead } from "./head.ts";
import type { Place, RecordStart } from "./records.ts";

/** The answer in a `response`, `revisit` or `resource` record. */
export interface Answer {
  /** 0 for a revisit that has no head. */
  status: number;
  statusText: string;
  headers: Head["fields"];
  /** Where the body begins, in the block. */
  bodyAt: number;
}

/** A record of an answer, with what was asked. */
export interface Exchange extends Answer {
  record: Place & RecordStart;
  url: string;
  isRevisit: boolean;
  method: string;
  /** The request's body. */
  sent: string;
}

/** wget, following an example in WARC 1.0, writes an address in angle brackets. */
export function addressIn({ fields }: RecordStart, name: string): string | undefined {
  const url = URL.parse(fieldOf(fields, name)?.replace(/^<(.*)>$/s, "$1") ?? "");
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

const typeOf = ({ fields }: RecordStart): string | undefined => fieldOf(fields, "warc-type")?.toLowerCase();

export function answerOf(record: RecordStart): Answer | undefined {
  const type = typeOf(record);
  if (type === "resource") {
    const headers: Head["fields"] = [["content-type", fieldOf(record.fields, "content-type") ?? ""]];
    return { status: 200, statusText: "OK", headers, bodyAt: 0 };
  }
  // A head with nothing after it may lack its blank line.
  const head =
    parseHead(record.block, 0, "latin1") ?? parseHead(Buffer.concat([record.block, Buffer.from("\n\n")]), 0, "latin1");
  const [, code, statusText = ""] = /^HTTP\S*\s+([1-9]\d\d)\b ?([^\r]*)/i.exec(head?.firstLine ?? "") ?? [];
  if (!head || !code) return type === "revisit" ? { status: 0, statusText: "", headers: [], bodyAt: 0 } : undefined;
  return { status: Number(code), statusText, headers: head.fields, bodyAt: Math.min(head.end, record.length) };
}

/** wget and Common Crawl write a request before its response, and Heritrix after it. Either may name the other. */
function belongTogether(request: RecordStart, response: RecordStart): boolean {
  const named = (record: RecordStart): string[] =>
    record.fields.flatMap(([name, value]) => (/^warc-concurrent-to$/i.test(name) ? value : []));
  const names = (ids: string[], { fields }: RecordStart): boolean =>
    ids.includes(fieldOf(fields, "warc-record-id") ?? "");
  const [byRequest, byResponse] = [named(request), named(response)];
  if (byRequest.length + byResponse.length > 0) return names(byRequest, response) || names(byResponse, request);
  return fieldOf(request.fields, "warc-target-uri") === fieldOf(response.fields, "warc-target-uri");
}

function withRequest(exchange: Exchange, { block }: RecordStart): Exchange {
  exchange.method = /^[a-z]+/i.exec(block.toString("latin1", 0, 20))?.[0].toUpperCase() ?? "GET";
  if (exchange.method !== "GET")
    exchange.sent = block.toString("utf8", parseHead(block, 0, "latin1")?.end ?? block.length);
  return exchange;
}

/** The answers to http(s) requests among records. One with no request is taken to be for a GET. */
export async function* exchangesOf(
  records: AsyncIterable<Place & RecordStart>,
  onUnreadable: (url: string) => void,
): AsyncGenerator<Exchange> {
  let request: RecordStart | undefined;
  let waiting: Exchange | undefined;
  for await (const record of records) {
    const type = typeOf(record);
    if (type === "request") {
      const isLate = waiting && belongTogether(record, waiting.record);
      if (waiting) yield isLate ? withRequest(waiting, record) : waiting;
      [request, waiting] = [isLate ? undefined : record, undefined];
      continue;
    }
    const url =
      type === "response" || type === "revisit" || type === "resource"
        ? addressIn(record, "warc-target-uri")
        : undefined;
    if (url === undefined) continue;
    const answer = answerOf(record);
    if (!answer) {
      onUnreadable(url);
      continue;
    }
    if (waiting) yield waiting;
    waiting = { ...answer, record, url, isRevisit: type === "revisit", method: "GET", sent: "" };
    if (request && belongTogether(request, record)) {
      yield withRequest(waiting, request);
      waiting = undefined;
    }
    request = undefined;
  }
  if (waiting) yield waiting;
}
