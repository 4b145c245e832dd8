import { digestOf, newId, type WarcRecord } from "./record.ts";

/** What is remembered of a URL's last response record, so that a later run can refer to it. */
export interface Original {
  url: string;
  id: string;
  date: string;
  digest: string;
}

export const revisitFields = (
  original: Original,
  profile: "server-not-modified" | "identical-payload-digest",
  block: Buffer,
): WarcRecord["fields"] => ({
  "WARC-Profile": `http://netpreserve.org/warc/1.1/revisits/${profile}`,
  "WARC-Refers-To": original.id,
  "WARC-Refers-To-Target-URI": original.url,
  "WARC-Refers-To-Date": original.date,
  "WARC-Payload-Digest": original.digest,
  "WARC-Block-Digest": digestOf(block),
});

/** For a page that its sitemap says is unchanged. Nothing was asked, so it has no request record and an empty block. */
export function unaskedRevisit(original: Original): WarcRecord {
  const start = Buffer.alloc(0);
  const fields = {
    "WARC-Type": "revisit",
    "WARC-Record-ID": newId(),
    "WARC-Date": new Date().toISOString(),
    "WARC-Target-URI": original.url,
    ...revisitFields(original, "server-not-modified", start),
  };
  return { fields, start };
}
