import type { Response } from "@crawl/core";
import { isHtml, type Selection, select } from "@crawl/html";
import { CONTROLS, offersSignOut } from "./form.ts";
import { LOGIN } from "./login-pages.ts";
import type { LoginFields } from "./options.ts";

const TEXT_INPUT = /^(?:text|email|tel|number)$/i;
/** Other forms ask for nothing but an address too. Sending one could subscribe the user, or reset the password. */
const OTHER_PURPOSE = /newsletter|subscri|search|regist|sign[-_ ]?up|forgot|reset|recover/i;

/** The first form of a log-in that asks for the name on one page and for the password on the next. */
export interface NameStep {
  input: Selection;
  /** The values that this form asks for, and those that are kept for the next. */
  fields: LoginFields;
  rest: LoginFields;
  /** Whether a page shows this form. */
  isOn: (page: Response) => boolean;
}

const namesOf = (controls: Selection): string[] => controls.map((control) => control.attr("name") ?? "");
/** Tells a form from the others of its site. The query of its action often holds a token. */
const identityOf = (form: Selection): string =>
  `${form.attr("action")?.split(/[?;]/)[0]} ${namesOf(form.css(CONTROLS))}`;

/** The forms of a page that have no password, and whose text inputs are all among the `fields`. */
function nameFormsOf(page: Response, fields: LoginFields): Selection[] {
  if (!isHtml(page) || offersSignOut(page)) return [];
  return Array.from(select(page).css('form:not(:has(input[type="password" i]))')).filter((form) => {
    const inputs = Array.from(form.css(CONTROLS)).filter((input) => TEXT_INPUT.test(input.attr("type") ?? "text"));
    const button = form.css('button:not([type="button" i]), input[type="submit" i]');
    const labels = [form.attr("action")?.split("?")[0], form.attr("id"), button.attr("value"), button.text()];
    const isFilled = inputs.length > 0 && inputs.every((input) => (input.attr("name") ?? "") in fields);
    return isFilled && !OTHER_PURPOSE.test(labels.join(" "));
  });
}

/** Finds the first step in a page. If `isStrict`, the page's address or the form must say that it is for logging in. */
export function nameStepOf(page: Response, given: LoginFields, isStrict: boolean): NameStep | undefined {
  const saysLogin = (form: Selection): boolean =>
    LOGIN.test(`${form.attr("action")} ${form.attr("id")}`) || form.css('[autocomplete~="username" i]').length > 0;
  const forms = nameFormsOf(page, given);
  const form = forms.find(saysLogin) ?? (!isStrict || LOGIN.test(page.url) ? forms[0] : undefined);
  if (!form) return undefined;
  const input = form.css(CONTROLS);
  const names = namesOf(input);
  const only = (isAsked: boolean): LoginFields =>
    Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name) === isAsked));
  const [fields, rest, identity] = [only(true), only(false), identityOf(form)];
  const isOn = (other: Response): boolean => nameFormsOf(other, fields).some((each) => identityOf(each) === identity);
  return Object.keys(rest).length > 0 ? { input, fields, rest, isOn } : undefined;
}
