import type { LookupAddress } from "node:dns";
import { BlockList, isIP } from "node:net";
import { refusal } from "../errors.ts";
import type { Resolver } from "./resolver.ts";

// IANA's special-purpose ranges that are not reachable from the internet. BlockList reads ::ffff:a.b.c.d as IPv4.
const RANGES =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 " +
  "198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b:1::/48 fc00::/7 fe80::/10 fec0::/10 ff00::/8";

/**
 * Keeps a crawl that starts on the internet away from private addresses. It judges the addresses that a connection
 * is about to use, so a name that changes its answer gains nothing.
 */
export class PrivateGuard {
  readonly #ranges = new BlockList();
  readonly #resolver: Resolver;
  readonly #allowPrivate: boolean | undefined;
  /** Whether each seed's host was private when it was first resolved. */
  readonly #seeds = new Map<string, boolean | undefined>();

  constructor(allowPrivate: boolean | undefined, resolver: Resolver) {
    this.#allowPrivate = allowPrivate;
    this.#resolver = resolver;
    for (const range of RANGES.split(" ")) {
      const [address = "", bits] = range.split("/");
      this.#ranges.addSubnet(address, Number(bits), address.includes(":") ? "ipv6" : "ipv4");
    }
  }

  noteSeed(host: string): void {
    if (!this.#seeds.has(host)) this.#seeds.set(host, undefined);
  }

  /** The addresses to connect to. Throws if any of them is refused. */
  async addressesOf(host: string): Promise<LookupAddress[]> {
    const addresses = await this.#resolver.resolve(host);
    await this.#check(host, addresses);
    return addresses;
  }

  /** For a host that a proxy will resolve: only one that needs no look-up can be judged. */
  async checkLiteral(host: string): Promise<void> {
    const address = /(^|\.)localhost\.?$/.test(host) ? "127.0.0.1" : host;
    if (isIP(address)) await this.#check(host, [{ address, family: isIP(address) }]);
  }

  async #check(host: string, addresses: LookupAddress[]): Promise<void> {
    if (this.#allowPrivate) return;
    const found = this.#privateAmong(host, addresses);
    if (!found) return;
    if (this.#allowPrivate === undefined && (this.#seeds.get(host) || (await this.#startsPrivately()))) return;
    const message = `Refused to connect to ${host}: ${found} is a private address (allowPrivate, --allow-private)`;
    throw refusal("CRAWL_PRIVATE_ADDRESS", message);
  }

  #privateAmong(host: string, addresses: LookupAddress[]): string | undefined {
    const found = addresses.find(({ address }) => this.#ranges.check(address, address.includes(":") ? "ipv6" : "ipv4"));
    if (this.#seeds.has(host)) this.#seeds.set(host, this.#seeds.get(host) ?? found !== undefined);
    return found?.address;
  }

  async #startsPrivately(): Promise<boolean> {
    const [first] = this.#seeds.keys();
    if (first === undefined) return false;
    if (this.#seeds.get(first) === undefined)
      this.#privateAmong(first, await this.#resolver.resolve(first).catch(() => []));
    return this.#seeds.get(first) === true;
  }
}
