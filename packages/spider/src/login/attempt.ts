import { randomUUID } from "node:crypto";
import type { Context, RequestInit, Response } from "@crawl/core";
import { formFor, hasForm, loginFormsOf, requestFor } from "./form.ts";
import type { LoginFields, LoginSession } from "./options.ts";
import { refusalOf } from "./refusal.ts";
import { fromEnvironment } from "./script.ts";
import type { Exchange, LoginTraffic } from "./traffic.ts";

type Hops = Exchange["hops"];

const withoutQuery = (url: string): string => url.replace(/[?#].*/, "");

/** One try at signing in. */
export class Attempt {
  /** The latest answer. */
  last: Response | undefined;
  /** Whether a page shows the form that was filled in. */
  asksAgain: ((page: Response) => boolean) | undefined;
  readonly #context: Context;
  readonly #traffic: LoginTraffic;
  readonly #base: string | undefined;
  /** A worker signs in with a jar of its own. In the shared one, it would overwrite the token of another's form. */
  readonly #ownSession: string | undefined;
  readonly #hops: Hops = [];

  constructor(context: Context, traffic: LoginTraffic, base: string | undefined) {
    this.#context = context;
    this.#traffic = traffic;
    this.#base = base;
    this.#ownSession = context.shared ? `login ${randomUUID()}` : undefined;
  }

  async run(script: (session: LoginSession) => unknown): Promise<void> {
    let submitted: Response | undefined;
    const returned = await script({
      fetch: async (request) => (await this.#fetch(typeof request === "string" ? { url: request } : request)).page,
      submit: async (url, fields) => {
        submitted = await this.#submit(url, fromEnvironment(fields));
        return submitted;
      },
    });
    if (typeof returned === "string") this.#traffic.loginPages.add(this.#resolve(returned));
    if (this.last && this.last !== submitted && [401, 403].includes(this.last.status))
      throw new Error(`${withoutQuery(this.last.url)} answered HTTP ${this.last.status}`);
  }

  /** Copies the cookies that a worker's own jar was given into the shared one. */
  async handOver(): Promise<void> {
    for (const { request, response } of this.#ownSession ? this.#hops : []) {
      const [meta, cookies] = [{}, response.headers["set-cookie"]];
      if (!cookies || request.session !== this.#ownSession) continue;
      this.#traffic.handovers.set(meta, cookies);
      await this.#context.fetch({ url: request.url, meta });
    }
  }

  #resolve(address: string): string {
    const base = URL.parse(this.#base ?? "");
    const url = URL.parse(base && address.startsWith(`${base.host}/`) ? `//${address}` : address, base?.href);
    if (url) return url.href;
    throw new Error(`"${address}" is not a URL. Where start URLs come one by one, give the log-in's whole address`);
  }

  async #fetch(init: RequestInit): Promise<{ page: Response; hops: Hops }> {
    const [url, meta] = [this.#resolve(init.url), { ...init.meta }];
    // Start URLs that come one by one have named no site yet, and a private address needs naming.
    if (this.#base === undefined) this.#context.emit("seed", { url });
    const hops: Hops = [];
    this.#traffic.exchanges.set(meta, { hops });
    const page = await this.#context.fetch({ session: this.#ownSession, ...init, url, meta, cache: false });
    this.#hops.push(...hops);
    this.last = page;
    const isForm = hops.length === 1 && init.body === undefined && loginFormsOf(page).length > 0;
    if (isForm || init.form !== undefined) this.#traffic.loginPages.add(url);
    return { page, hops };
  }

  async #submit(url: string, fields: LoginFields): Promise<Response> {
    const { page: before, hops: loading } = await this.#fetch({ url });
    const forms = loginFormsOf(before);
    const form = formFor(forms, fields);
    if (!form) return this.#withoutForm(before, loading, forms[0]?.names);
    this.#traffic.loginPages.add(before.url);
    this.asksAgain = (page) => hasForm(page, form, fields);
    const { page: after, hops } = await this.#fetch(requestFor(before, form, fields));
    const gotCookie = hops.some(({ response }) => response.headers["set-cookie"]);
    const refusal = refusalOf({ before, after, form, fields, wasRedirected: hops.length > 1, gotCookie });
    if (refusal) throw new Error(`${withoutQuery(before.url)} did not accept the values: ${refusal}`);
    return after;
  }

  /** Many sites show no form to someone whose cookies, from the state or a file, are still good. */
  #withoutForm(page: Response, [first, second]: Hops, names: string[] | undefined): Response {
    if (page.status >= 400) throw new Error(`${page.url} answered HTTP ${page.status}`);
    if (first?.request.headers?.cookie && (second || !names)) {
      this.#traffic.loginPages.add(first.request.url);
      this.#context.logger.info(`${first.request.url} asks for no password, so the session seems to be signed in.`);
      return page;
    }
    throw new Error(
      names
        ? `no value is given for the password in ${page.url}. Its form has ${names.join(", ") || "no named fields"}`
        : `${page.url} has no form with a password. If a script builds it, give a spider a login function, or use --cookies`,
    );
  }
}
