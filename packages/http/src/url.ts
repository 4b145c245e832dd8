/** `search` is empty for a bare "?", which the server must still get. */
export const pathOf = (url: URL): string => url.pathname + (url.search || (/^[^#]*\?/.test(url.href) ? "?" : ""));

/** A URL's host as sockets take it: an IPv6 address has no brackets. */
export const hostOf = ({ hostname }: URL): string => (hostname.startsWith("[") ? hostname.slice(1, -1) : hostname);

export const portOf = ({ port, protocol }: URL): number =>
  Number(port) || (protocol === "https:" ? 443 : protocol === "http:" ? 80 : 1080);
