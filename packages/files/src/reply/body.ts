import type { Request, Response } from "@crawl/core";

/** As many bytes as `file-type` asks for. */
const HEAD_BYTES = 4100;

const refusal = (code: string, message: string): Error => Object.assign(new Error(message), { code, permanent: true });

/** Refuses a part of a file, unless the request asked for one. A 206 whose range is the whole file is no part. */
export function checkWhole(request: Request, { status, headers }: Response): void {
  if (status !== 206 || Object.keys(request.headers ?? {}).some((name) => /^range$/i.test(name))) return;
  const range = headers["content-range"] ?? "no range";
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/i.exec(range) ?? [];
  if (Number(last) + 1 === Number(size)) return;
  throw refusal("CRAWL_PARTIAL_FILE", `The server sent only a part of the file (HTTP 206, ${range})`);
}

/** The body, which fails past `maxBytes`. */
export async function* limited({ headers, body, stream }: Response, maxBytes: number): AsyncGenerator<Uint8Array> {
  function check(bytes: number): void {
    if (!(bytes > maxBytes)) return;
    const message = `The file is over the size limit of ${maxBytes} bytes (files.maxBytes, --max-file-bytes)`;
    throw refusal("CRAWL_TOO_LARGE", message);
  }
  check(Number(headers["content-length"]));
  let bytes = 0;
  for await (const chunk of stream ?? [body]) {
    bytes += chunk.length;
    check(bytes);
    yield chunk;
  }
}

/** Reads the first bytes of a body. The `body` that it gives still starts with them. */
export async function peek(
  chunks: AsyncGenerator<Uint8Array>,
): Promise<{ head: Buffer; body: AsyncIterable<Uint8Array> }> {
  const first: Uint8Array[] = [];
  for (let bytes = 0; bytes < HEAD_BYTES; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    first.push(value);
    bytes += value.length;
  }
  async function* body(): AsyncGenerator<Uint8Array> {
    yield* first;
    yield* chunks;
  }
  return { head: Buffer.concat(first).subarray(0, HEAD_BYTES), body: body() };
}
