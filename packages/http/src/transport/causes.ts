import { codeOf, httpError, refusal } from "../errors.ts";

const CAUSES: Record<string, [code: string, words: string]> = {
  ECONNREFUSED: ["ECONNREFUSED", "The connection was refused"],
  ECONNRESET: ["ECONNRESET", "The connection was reset before the reply was complete"],
  EPIPE: ["ECONNRESET", "The connection was reset before the reply was complete"],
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

/** Says in a user's words why a download failed. */
export function explain(error: unknown): unknown {
  const code = codeOf(error);
  // OpenSSL's `message` is a line of source paths and numbers.
  const { message = "", reason = message, library } = error as Partial<Error & Record<"reason" | "library", string>>;
  const detail = (library ? reason : message).trim();
  const known = CAUSES[code];
  if (known) return httpError(known[0], `${known[1]} (${detail})`, error);
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) {
    const advice = TLS_ADVICE.find(([codes]) => codes.test(code))?.[1];
    return httpError(code, `TLS failed (${detail})${advice ? `. ${advice}` : ""}`, error);
  }
  if (code && !/^(?:ERR_|UND_ERR_(?:INVALID_ARG|REQ_|NOT_SUPPORTED))/.test(code)) return error;
  return refusal("CRAWL_BAD_REQUEST", `The request could not be sent (${detail})`, error);
}
