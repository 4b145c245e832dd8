import { malformed } from "../connection/mend-head.ts";
import { codeOf, httpError, refusal } from "../errors.ts";

const CAUSES: Record<string, [code: string, words: string]> = {
  ECONNREFUSED: ["ECONNREFUSED", "The connection was refused"],
  ECONNRESET: ["ECONNRESET", "The connection was reset before the reply was complete"],
  EPIPE: ["ECONNRESET", "The connection was reset before the reply was complete"],
  UND_ERR_SOCKET: ["ECONNRESET", "The connection was closed before the reply was complete"],
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: ["ECONNRESET", "The reply was cut short of its Content-Length"],
  UND_ERR_INFO: ["ECONNRESET", "The connection ended before the reply was complete"],
  ERR_HTTP2_STREAM_ERROR: ["ECONNRESET", "The server reset the HTTP/2 stream"],
  ERR_HTTP2_STREAM_CANCEL: ["ECONNRESET", "The HTTP/2 connection ended before the reply began"],
  ERR_HTTP2_SESSION_ERROR: ["ECONNRESET", "The server reset the HTTP/2 connection"],
  REFUSED_STREAM: ["ECONNRESET", "The server kept refusing the HTTP/2 stream"],
  ENOTFOUND: ["ENOTFOUND", "The host name was not found"],
  EAI_AGAIN: ["EAI_AGAIN", "The host name could not be looked up"],
};

const TRUST_IT = "name a file that holds it in NODE_EXTRA_CA_CERTS or tls.ca, or verify nothing with --insecure";
const TLS_ADVICE: [codes: RegExp, advice: string][] = [
  [
    /UNABLE_TO_VERIFY_LEAF_SIGNATURE/,
    `The server does not send its intermediate certificate, which browsers fetch by themselves: ${TRUST_IT}`,
  ],
  [/SELF_SIGNED|UNABLE_TO_GET_ISSUER/, `The certificate at the end of the chain is not trusted: ${TRUST_IT}`],
  [
    /UNSUPPORTED_PROTOCOL|PROTOCOL_VERSION|VERSION_TOO_LOW/,
    "The server speaks only an old TLS version, before 1.2. To allow it, set " +
      'NODE_OPTIONS="--tls-min-v1.0 --tls-cipher-list=DEFAULT@SECLEVEL=0", or minVersion and ciphers in tls',
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, "The server does not speak TLS on this port: try http://"],
];

/** Says in a user's words why a download failed, under a code that does not depend on undici. */
export function explain(error: unknown): unknown {
  const code = codeOf(error);
  // OpenSSL's `message` is a line of source paths and numbers.
  const {
    name,
    message = "",
    reason = message,
    library,
  } = error as Partial<Error & Record<"reason" | "library", string>>;
  const detail = (library ? reason : message).trim();
  const say = (as: string, words: string): Error => httpError(as, `${words} (${detail})`, error);
  const known = CAUSES[code];
  if (known) return say(...known);
  // The mender has respelt all else, so undici's parser can only meet an early end or a chunk that made no sense.
  if (name === "HTTPParserError")
    return /EOF/.test(message) ? say("ECONNRESET", "The reply was cut short") : malformed("a chunk's size is wrong");
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) {
    const advice = TLS_ADVICE.find(([codes]) => codes.test(code))?.[1];
    return httpError(code, `TLS failed (${detail})${advice ? `. ${advice}` : ""}`, error);
  }
  if (code && !/^UND_ERR_(?:INVALID_ARG|REQ_|NOT_SUPPORTED)/.test(code)) return error;
  return refusal(code || "CRAWL_BAD_REQUEST", `The request could not be sent (${detail})`);
}
