import type { Context, Fetched, Page, Request, Response } from "@crawl/core";
import { firstLine } from "../errors.ts";
import { without } from "../network/headers.ts";
import type { Settings } from "../options.ts";
import { isPage } from "../page/responses.ts";
import { type Group, type Lesson, lessonIn, needsBrowser, type Site, Sites } from "./lessons.ts";
import { addsTo, type Draft, type PageResult, resultOf } from "./results.ts";
import { Sampling } from "./sampling.ts";
import { emptyFieldsOf, type Look, lookOf } from "./signs.ts";

/** A page with scripts, from its download until its request is done. */
interface Candidate {
  document: Response;
  look: Look;
  site: Site;
  pattern: string;
  group: Group;
  /** Present from when its plain result is discarded until the rendered one has been compared with it. */
  trial?: { lesson: Lesson; plain: PageResult; failed: boolean; end: () => void };
  isSettled: boolean;
}

/** The two ways to get a page. `render` takes the document that `download` gave. */
export interface Ways {
  download: () => Promise<Fetched>;
  render: (document: Response) => Promise<Fetched>;
}

const MAX_PATTERNS_IN_SUMMARY = 20;

/** Fetches plainly, and renders where that changes a page's items or links. */
export class Auto {
  readonly #context: Context;
  readonly #sites: Sites;
  readonly #sampling = new Sampling();
  /** By the id of the request. */
  readonly #candidates = new Map<string, Candidate>();
  /** What clicks, scrolls and captured responses would bring never shows in a document. */
  readonly #suspectsAll: boolean;
  readonly #handlersWithItems = new Set<Request["handler"]>();
  readonly #named = new Set<string>();
  /** How many pages of each kind this run has taken as they were. */
  readonly #takenPlain = new WeakMap<Lesson, number>();

  constructor({ click, scroll, action, capture }: Settings, context: Context) {
    this.#context = context;
    this.#sites = new Sites(context.lasting);
    this.#suspectsAll = Boolean(click || scroll || action || capture);
  }

  async fetch(request: Request, ways: Ways): Promise<Fetched> {
    const redone = this.#candidates.get(request.id);
    if (redone?.trial) return this.#renderForTrial(request, redone, ways);
    const document = await ways.download();
    if (!("status" in document) || !isPage(document)) return document;
    const look = lookOf(document);
    if (!look) return document;
    const site = await this.#sites.of(request.url);
    const candidate = { document: { ...document }, look, site, ...site.groupOf(request, look), isSettled: false };
    if (!this.#sampling.goesStraight(candidate.group)) {
      this.#candidates.set(request.id, candidate);
      return document;
    }
    this.#countNeeded(request, candidate, request);
    return withoutValidators(await ways.render(document));
  }

  /** Sees the plain result, and asks for the page again if it is to be rendered; and then sees the rendered result. */
  async redo(page: Page, draft: Draft): Promise<boolean> {
    const { request } = page;
    if (draft.items.length > 0) this.#handlersWithItems.add(request.handler);
    const candidate = this.#candidates.get(request.id);
    if (!candidate || candidate.isSettled) return false;
    const { trial, group, look, site } = candidate;
    if (trial) {
      this.#learn(request, candidate, addsTo(trial.plain, resultOf(page, draft)), request);
      return false;
    }
    const empty = this.#emptyFields(page, draft);
    const lesson = lessonIn(group, empty);
    const isSuspect = look.kind !== "full" || empty.length > 0 || this.#suspectsAll;
    // Pages with no sign of need are sampled only on a site that has needed the browser, so others never start it.
    const end = isSuspect || site.isScripted ? await this.#sampling.pick(lesson, isSuspect) : undefined;
    if (end) candidate.trial = { lesson, plain: resultOf(page, draft), failed: draft.failed, end };
    else this.#takenPlain.set(lesson, (this.#takenPlain.get(lesson) ?? 0) + 1);
    if (!end && lesson.unchecked % 5 === 1) site.save();
    // The request may have been abandoned while it waited.
    if (this.#candidates.get(request.id) !== candidate) end?.();
    return end !== undefined;
  }

  forget({ id }: Request): void {
    this.#candidates.get(id)?.trial?.end();
    this.#candidates.delete(id);
  }

  #emptyFields(page: Page, { items, links, failed }: Draft): readonly string[] {
    if (failed) return ["(the handler threw)"];
    if (items.length > 0 || page.emptyFields) return emptyFieldsOf(page, items);
    const { handler } = page.request;
    // A handler that only ever follows links has missed nothing.
    return handler !== null && (links.length === 0 || this.#handlersWithItems.has(handler)) ? ["(no items)"] : [];
  }

  async #renderForTrial(request: Request, candidate: Candidate, { render }: Ways): Promise<Fetched> {
    const { document, look, trial } = candidate;
    try {
      const fetched = await render(document);
      // A script has sent the browser to another page. What is counted `during` a request that is put back would be dropped.
      if ("requeue" in fetched && fetched.requeue.redirects !== request.redirects)
        this.#learn(request, candidate, true);
      return withoutValidators(fetched);
    } catch (error) {
      const isUseless = !trial || trial.failed || look.kind === "shell" || needsBrowser(trial.lesson);
      if (isUseless || this.#context.signal.aborted) throw error;
      const { url } = request;
      this.#context.logger.warn(`${url} is read without its scripts, as rendering failed: ${firstLine(error)}`, {
        url,
      });
      this.#sampling.noteFailure(trial.lesson);
      candidate.isSettled = true;
      return document;
    }
  }

  #learn(request: Request, candidate: Candidate, differs: boolean, during?: Request): void {
    const { trial, site } = candidate;
    if (!trial) return;
    const { lesson } = trial;
    if (differs) {
      Object.assign(lesson, { differed: lesson.differed + 1, same: 0 });
      site.isScripted = true;
      this.#countNeeded(request, candidate, during);
      this.#warnOfEarlier(request, candidate, lesson);
    } else {
      lesson.same++;
      this.#context.count("Rendered only to compare", 1, request);
    }
    site.save();
    candidate.isSettled = true;
    trial.end();
  }

  #countNeeded(request: Request, { pattern }: Candidate, during?: Request): void {
    const name = new URL(request.url).host + pattern;
    if (this.#named.size < MAX_PATTERNS_IN_SUMMARY) this.#named.add(name);
    this.#context.count(`Needed the browser (${this.#named.has(name) ? name : "other patterns"})`, 1, during);
  }

  #warnOfEarlier({ url }: Request, { pattern }: Candidate, lesson: Lesson): void {
    const count = this.#takenPlain.get(lesson);
    if (!this.#takenPlain.delete(lesson)) return;
    const earlier = `${count} earlier ${count === 1 ? "page" : "pages"} like it (${pattern})`;
    const advice = "To render them too, use --render.";
    this.#context.logger.warn(`${url} needs the browser, and ${earlier} did not get it. ${advice}`, { url });
  }
}

/** An incremental crawl would send them back, and a 304 says nothing of what the page's scripts fetch. */
const withoutValidators = (fetched: Fetched): Fetched =>
  "status" in fetched ? { ...fetched, headers: without(fetched.headers, /^(?:etag|last-modified)$/) } : fetched;
