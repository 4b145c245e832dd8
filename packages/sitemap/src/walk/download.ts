/** The part of `fetch` that is used. */
export type Fetch = (url: string, init: { headers: Record<string, string>; signal: AbortSignal }) => Promise<Response>;

const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504, 522, 524];
const LASTING_CAUSES = /ENOTFOUND|CERT|SSL|Z_DATA_ERROR|redirect count|bad port|scheme|credentials/;
const MAX_TIMER = 2 ** 31 - 1;

/** A status that is not a success. */
export class StatusError extends Error {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ status, headers }: Response) {
    super(`status ${status}`);
    this.status = status;
    const after = headers.get("retry-after") ?? "";
    // An HTTP date is in GMT, even in the asctime form, which names no zone.
    const date = Date.parse(after.replace(/ \d\d:\d\d:\d\d \d{4}$/, "$& GMT"));
    this.retryAfterMs = (/^\d+$/.test(after) ? Number(after) * 1000 : date - Date.now()) || 0;
  }
}

/** An error in words. `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function describe(error: unknown): string {
  const { message, code = "", cause } = Object(error) as Partial<NodeJS.ErrnoException>;
  if (cause) return describe(cause);
  return message?.includes(code) ? message : `${message ?? String(error)} ${code}`.trim();
}

/** How long to wait before trying again, or `undefined` if that is pointless or the server asks for over a minute. */
export function retryDelay(error: unknown, attempt: number): number | undefined {
  const backOff = 250 * 2 ** attempt;
  if (!(error instanceof StatusError)) return LASTING_CAUSES.test(describe(error)) ? undefined : backOff;
  const worthIt = TRANSIENT_STATUSES.includes(error.status) && error.retryAfterMs <= 60_000;
  return worthIt ? Math.max(backOff, error.retryAfterMs) : undefined;
}

/** One request. Its clock runs only while the server is waited for, so a slow consumer causes no timeout. */
export class Download {
  readonly #controller = new AbortController();
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal | undefined;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  constructor(timeoutMs: number, signal: AbortSignal | undefined) {
    this.#timeoutMs = timeoutMs;
    this.#signal = signal;
  }

  /** Sends the request, and gives the URL that answered it. */
  async open(fetch: Fetch, url: string, headers: Record<string, string>): Promise<string> {
    const response = await this.#wait(() => fetch(url, { headers, signal: this.#controller.signal }));
    this.#reader = response.body?.getReader();
    if (!response.ok) throw new StatusError(response);
    return response.url || url;
  }

  async *body(): AsyncGenerator<Uint8Array> {
    const reader = this.#reader;
    while (reader) {
      const { done, value } = await this.#wait(() => reader.read());
      if (done) return;
      yield value;
    }
  }

  close(): void {
    this.#reader?.cancel().catch(() => {});
    this.#controller.abort();
  }

  async #wait<T>(start: () => Promise<T>): Promise<T> {
    const signal = this.#signal;
    signal?.throwIfAborted();
    let fail: (reason: unknown) => void = () => {};
    const abort = (): void => fail(signal?.reason);
    const timeOut = (): void => fail(new Error(`timed out after ${this.#timeoutMs} ms of silence (raise timeoutMs)`));
    const timer = setTimeout(timeOut, Math.min(this.#timeoutMs, MAX_TIMER));
    signal?.addEventListener("abort", abort);
    try {
      return await new Promise<T>((resolve, reject) => {
        fail = reject;
        Promise.resolve(start()).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }
}
