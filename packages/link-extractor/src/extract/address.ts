/** The parts of a URL that links are judged by. */
export type Address = Pick<URL, "href" | "protocol" | "hostname" | "port" | "pathname" | "search" | "hash">;

/** A fragment that the URL parser would leave as it is. */
const PLAIN_FRAGMENT = /^#[\w.:/!%~=&+,-]+$/;
/** A path, perhaps with an empty fragment, that has no host, no dot segment and nothing to escape. */
const PLAIN_PATH = /^(?!\/\/|\.|.*\/\.)[\w.~/-]+#?$/;

/**
 * Resolves the values on one page, with little parsing: a plain path is appended to the page's folder or root, and what
 * precedes a fragment is resolved only once. A `file:` link is kept only on a local page.
 */
export function addressReader(
  resolve: (value: string) => URL | undefined,
  isLocal: boolean,
): (value: string) => Address | undefined {
  const known = new Map<string, Address | undefined>();
  function parse(value: string): Address | undefined {
    if (known.has(value)) return known.get(value);
    const url = resolve(value);
    const address = url && (isLocal || url.protocol !== "file:") ? partsOf(url, url.href, url.hash) : undefined;
    known.set(value, address);
    return address;
  }
  function read(value: string): Address | undefined {
    const isRooted = value[0] === "/";
    const folder = value.length > 1 && PLAIN_PATH.test(value) ? parse(isRooted ? "/" : "./") : undefined;
    if (!folder?.protocol.startsWith("http")) return parse(value);
    // Unlike +, join copies its parts, and a slice of the value would keep the whole page in memory.
    const href = [folder.href, isRooted ? value.slice(1) : value].join("");
    const address = partsOf(folder, href, "");
    address.pathname = href.slice(folder.href.length - folder.pathname.length, href.endsWith("#") ? -1 : undefined);
    return address;
  }
  return (value) => {
    const mark = value.indexOf("#");
    const hash = mark < 0 ? "" : value.slice(mark);
    if (!PLAIN_FRAGMENT.test(hash)) return read(value);
    // With its "#", so that white space before it is not trimmed.
    const page = read(value.slice(0, mark + 1));
    if (!page) return undefined;
    const href = [page.href, hash.slice(1)].join("");
    return partsOf(page, href, href.slice(-hash.length));
  };
}

function partsOf({ protocol, hostname, port, pathname, search }: Address, href: string, hash: string): Address {
  return { href, protocol, hostname, port, pathname, search, hash };
}
