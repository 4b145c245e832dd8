// Control characters and direction overrides, with which crawled text could disguise itself.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Percent-encoded UTF-8. The page's script reads a pasted address with it too. */
export const ENCODED = /(?:%[89a-f][\da-f])+/gi;

/** Shows `/caf%C3%A9` as `/café`. ASCII and invisible characters stay encoded, so it is still the same address. */
export const readable = (url: string): string =>
  url.replace(ENCODED, (run) => {
    const text = Buffer.from(run.replaceAll("%", ""), "hex").toString();
    return /[\p{C}\p{Z}\p{DI}\uFFFD]/u.test(text) ? run : text;
  });

export const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
