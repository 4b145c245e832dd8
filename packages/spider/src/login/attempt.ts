import { randomUUID } from "node:crypto";
import type { Context, Request, RequestInit, Response } from "@crawl/core";
import type { Selection } from "@crawl/html";
import {
  asksForAll,
  formFor,
  hasForm,
  isSentByScript,
  type LoginForm,
  loginFormsOf,
  mentionsPassword,
  requestFor,
} from "./form.ts";
import { BrowserLogin, hasScript, type Loaded, type LoginChannel } from "./in-browser.ts";
import { LOGIN } from "./login-pages.ts";
import { type NameStep, nameStepOf } from "./name-step.ts";
import type { LoginFields, LoginSession } from "./options.ts";
import { refusalOf, whyNoPassword } from "./refusal.ts";
import { fromEnvironment } from "./script.ts";
import type { Exchange, LoginTraffic } from "./traffic.ts";

type Hops = Exchange["hops"];

const withoutQuery = (url: string): string => url.replace(/[?#].*/, "");
const withoutWww = (host: string): string => host.replace(/^www\./, "");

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
      const lines = response.headers["set-cookie"]?.split("\n");
      if (!lines || request.session !== this.#ownSession) continue;
      await this.#store(request.url, lines);
    }
  }

  async #store(url: string, lines: string[], session?: string): Promise<void> {
    const storing: Promise<void>[] = [];
    this.#context.emit("setCookies", { url, lines, session, waitFor: (stored) => storing.push(stored) });
    await Promise.all(storing);
  }

  #resolve(address: string): string {
    const base = URL.parse(this.#base ?? "");
    const url = URL.parse(base && address.startsWith(`${base.host}/`) ? `//${address}` : address, base?.href);
    if (url) return url.href;
    throw new Error(`"${address}" is not a URL. Where start URLs come one by one, give the log-in's whole address`);
  }

  async #fetch(init: RequestInit): Promise<{ page: Response; hops: Hops }> {
    const [url, meta] = [this.#resolve(init.url), { ...init.meta }];
    // A stream of start URLs has named no site yet, and the private-address guard allows only the sites that were
    // named.
    if (this.#base === undefined) this.#context.emit("seed", { url });
    const hops: Hops = [];
    this.#traffic.exchanges.set(meta, { hops });
    const page = await this.#context.fetch({ session: this.#ownSession, ...init, url, meta, cache: false });
    this.#hops.push(...hops);
    this.last = page;
    const [form] = hops.length === 1 && init.body === undefined && init.form === undefined ? loginFormsOf(page) : [];
    if (form || init.form !== undefined) this.#traffic.loginPages.add(url);
    // A function that posts the values itself has only this page to show what the log-in form is like.
    const everyName = Object.fromEntries(form?.names.map((name) => [name, ""]) ?? []);
    if (form) this.asksAgain ??= (other) => mentionsPassword(other) && hasForm(other, form, everyName);
    return { page, hops };
  }

  async #submit(url: string, fields: LoginFields): Promise<Response> {
    const { page, hops } = await this.#fetch({ url });
    const site = hops[0]?.request.url ?? page.url;
    const forms = loginFormsOf(page);
    const form = formFor(forms, fields);
    if (form && !isSentByScript(form)) return this.#sendPassword(site, page, form, fields);
    // Someone who is signed in already may be sent on to any page, whose forms must be left alone.
    const mayBeSignedIn = Boolean(hops[0]?.request.headers?.cookie) && hops.length > 1;
    const nameStep = !form && page.status < 400 && nameStepOf(page, fields, mayBeSignedIn);
    const isPlain = (nameStep && !isSentByScript(nameStep)) || (!form && mayBeSignedIn && !LOGIN.test(page.url));
    const rendered = !isPlain && (await this.#inBrowser(site, { page, hops }, fields));
    if (rendered) return rendered;
    if (form) return this.#sendPassword(site, page, form, fields);
    if (!nameStep) return this.#withoutForm(page, hops, forms[0]?.names, fields);

    const second = await this.#post(site, page, nameStep.input, nameStep.fields);
    const next = second.page;
    const passwordForm = formFor(loginFormsOf(next), nameStep.rest);
    const renderedNext = !passwordForm && !nameStep.isOn(next) && (await this.#inBrowser(site, second, fields));
    if (renderedNext) return renderedNext;
    if (!passwordForm) throw new Error(`${withoutQuery(page.url)} ${whyNoPassword(next, nameStep, fields)}`);
    // The second form gets the name again only if it asks for it.
    const wanted = Object.entries(fields).filter(
      ([name]) => name in nameStep.rest || passwordForm.names.includes(name),
    );
    for (const address of [site, page.url]) this.#traffic.loginPages.add(address);
    return this.#sendPassword(site, next, passwordForm, Object.fromEntries(wanted), nameStep);
  }

  /** Gives nothing if rendering is off, or if the page shows no form in a browser either. */
  async #inBrowser(site: string, start: Loaded, fields: LoginFields): Promise<Response | undefined> {
    const [fillIn] = Object.values(this.#context.provided("formFillers"));
    if (!fillIn || !hasScript(start.page)) return undefined;
    const channel: LoginChannel = {
      subrequest: (init) => this.#subrequest(init),
      navigate: (init) => this.#fetch(init),
      store: (request, response) => this.#storeScripted(request, response),
      announce: (url) => this.#announce(site, url),
    };
    const result = await new BrowserLogin(fillIn, channel, fields).run(start);
    if (!result) return undefined;
    for (const address of [site, result.formUrl]) this.#traffic.loginPages.add(address);
    this.asksAgain = (page) => mentionsPassword(page) && asksForAll(page, fields);
    this.last = result.end;
    return result.end;
  }

  async #subrequest({ meta = {}, ...init }: RequestInit): Promise<Loaded> {
    const hops: Hops = [];
    this.#traffic.exchanges.set(meta, { hops, isSubrequest: true });
    const page = await this.#context.fetch({ ...init, meta, cache: false });
    this.#hops.push(...hops);
    return { page, hops };
  }

  async #storeScripted(request: Request, response: Response): Promise<void> {
    const lines = response.headers["set-cookie"]?.split("\n") ?? [];
    this.#hops.push({ request, response });
    this.#traffic.protect(lines);
    await this.#store(request.url, lines, request.session);
  }

  async #sendPassword(
    site: string,
    before: Response,
    form: LoginForm,
    fields: LoginFields,
    nameStep?: NameStep,
  ): Promise<Response> {
    this.#traffic.loginPages.add(before.url);
    this.asksAgain = (page) => (mentionsPassword(page) && hasForm(page, form, fields)) || nameStep?.isOn(page) === true;
    const { page: after, hops } = await this.#post(site, before, form.input, fields);
    const gotCookie = hops.some(({ response }) => response.headers["set-cookie"]);
    const refusal = refusalOf({ before, after, form, fields, nameStep, wasRedirected: hops.length > 1, gotCookie });
    if (refusal) throw new Error(`${withoutQuery(before.url)} did not accept the values: ${refusal}`);
    return after;
  }

  /** Sends the form that has `input`. `site` is the log-in's address as the user gave it. */
  #post(site: string, page: Response, input: Selection, fields: LoginFields): Promise<{ page: Response; hops: Hops }> {
    const request = requestFor(page, input, fields);
    this.#announce(site, request.url);
    return this.#fetch(request);
  }

  #announce(site: string, target: string): void {
    const { host, origin } = new URL(target);
    const { announcedHosts } = this.#traffic;
    if (withoutWww(host) !== withoutWww(new URL(site).host) && !announcedHosts.has(host)) {
      announcedHosts.add(host);
      const message = `The log-in form of ${withoutQuery(site)} posts to another site, ${origin}, which gets the values.`;
      this.#context.logger.warn(message, { url: site });
    }
  }

  /** Many sites show no form to someone whose cookies, from the state or a file, are still good. */
  #withoutForm(page: Response, [first, second]: Hops, names: string[] | undefined, fields: LoginFields): Response {
    if (page.status >= 400) throw new Error(`${page.url} answered HTTP ${page.status}`);
    if (first?.request.headers?.cookie && (second || !names)) {
      this.#traffic.loginPages.add(first.request.url);
      this.asksAgain ??= (other) => mentionsPassword(other) && asksForAll(other, fields);
      this.#context.logger.info(`${first.request.url} asks for no password, so the session seems to be signed in.`);
      return page;
    }
    throw new Error(
      names
        ? `no value is given for the password in ${page.url}. Its form has ${names.join(", ") || "no named fields"}`
        : `${page.url} has no form with a password. If a script builds it, add --render-auto, or use --cookies`,
    );
  }
}
