/** The names that @crawl/http takes for a credential's, and so sends only to the start URLs' origins. */
export const isSecretRequestHeader = (name: string): boolean =>
  /auth|cookie|token|key|secret|session|password/i.test(name);

export const isSecretResponseHeader = (name: string): boolean =>
  /cookie|token|secret|session|password|authorization|authentication-info|api-?key/i.test(name);

/** Narrower than for headers: a replay tells two POSTs apart by what is left, such as a `pageToken` or an `author`. */
const SECRET_FIELD =
  /passw|passphrase|(?:^|[^a-z])(?:pass|pwd?|otp)(?:$|[^a-z])|secret|api.?key|(?:access|refresh).?token/i;

/** In JSON, a URL-encoded form and a multipart form: what leads up to a value, with the field's name, and the value. */
const FIELDS = [
  /("([^"\\]{1,100})"\s*:\s*")(?:[^"\\]|\\.)*/g,
  /((?:^|&)([^&="]{1,100})=)[^&]*/g,
  /(; name="([^"]{1,100})"\r\n\r\n)[^\r]*/g,
];

/** A request's body with its passwords left empty, for a spider that logs in by itself. */
export function withoutPasswords(body: string): string {
  const blank = (whole: string, before: string, name: string): string =>
    SECRET_FIELD.test(name.replace(/%[\da-f]{2}/gi, "_")) ? before : whole;
  return FIELDS.reduce((text, pattern) => text.replace(pattern, blank), body);
}

/** A URL as an archive names it, with no user name, password or fragment. */
export const targetOf = (url: string): string => url.replace(/^(\w+:\/\/)[^/]*@/, "$1").replace(/#.*/s, "");
