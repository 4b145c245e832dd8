import type { Context, Page } from "@crawl/core";
import { decode, jsonLd, select } from "@crawl/html";
import { ruleFailure } from "../errors.ts";
import { tidy } from "../read/page.ts";
import type { AuditPage, Rules } from "../rule.ts";

const DETAIL_LENGTH = 1000;
/** In the crawl's storage: the rules whose `checkPage` has seen every page so far. */
const APPLIED = "rules";

const auditPage = (page: Page): AuditPage => ({
  url: page.url,
  status: page.status,
  headers: page.headers,
  body: page.body,
  css: (selector) => select(page).css(selector),
  xpath: (expression, options) => select(page).xpath(expression, options),
  text: () => decode(page),
  jsonLd: (options) => jsonLd(page, options),
});

/** Runs the rules' `checkPage` functions. */
export class PageChecks {
  /** The rules that were added after a resumed crawl had read some of its pages. */
  readonly late: string[];
  readonly #rules: Rules;
  readonly #names: string[];

  private constructor(rules: Rules, names: string[], late: string[]) {
    this.#rules = rules;
    this.#names = names;
    this.late = late;
  }

  static async open({ storage, resumed }: Context, rules: Rules): Promise<PageChecks> {
    const names = Object.keys(rules).filter((name) => rules[name]?.checkPage);
    const applied = resumed ? ((await storage.get<string[]>(APPLIED)) ?? []) : names;
    const late = names.filter((name) => !applied.includes(name));
    storage.set(
      APPLIED,
      names.filter((name) => !late.includes(name)),
    );
    return new PageChecks(rules, names, late);
  }

  /** The details of the rules that a page breaks, by name; `undefined` if it breaks none. */
  async check(page: Page): Promise<Record<string, string> | undefined> {
    let problems: Record<string, string> | undefined;
    for (const name of this.#names) {
      let detail: unknown;
      try {
        detail = await this.#rules[name]?.checkPage?.(auditPage(page));
      } catch (error) {
        detail = ruleFailure(error);
      }
      if (detail) problems = { ...problems, [name]: tidy(String(detail), DETAIL_LENGTH) };
    }
    return problems;
  }
}
