import type { RequestInit, Response } from "@crawl/core";
import { formRequest, isHtml, type Selection, select } from "@crawl/html";
import type { LoginFields } from "./options.ts";

const PASSWORD = 'input[type="password" i]';

/** What a user can fill in. */
export const CONTROLS = 'input[name]:not([type="hidden" i], [type="submit" i]), select[name]';
const SIGN_OUT = ["logout", "log-out", "log_out", "signout", "sign-out", "sign_out"]
  .map((word) => `a[href*="${word}" i], form[action*="${word}" i]`)
  .join(", ");

export const offersSignOut = (page: Response): boolean => isHtml(page) && select(page).css(SIGN_OUT).length > 0;

/** A form that has a password. */
export interface LoginForm {
  /** Its first password input, by which the form is found even where broken markup closes it early. */
  input: Selection;
  passwords: string[];
  /** The names of all that a user can fill in. */
  names: string[];
}

export function loginFormsOf(page: Response): LoginForm[] {
  if (!isHtml(page)) return [];
  const document = select(page);
  const namesIn = (scope: Selection, selector: string): string[] =>
    scope.css(selector).map((control) => control.attr("name") ?? "");
  return document.css(PASSWORD).map((input) => {
    const form = input.xpath("ancestor::form");
    const scope = form.length > 0 ? form : document;
    const names = namesIn(scope, CONTROLS);
    return { input, passwords: namesIn(scope, PASSWORD), names };
  });
}

/** Of the forms whose password is given, the one that the fields fit best: a form to register asks for more. */
export function formFor(forms: LoginForm[], fields: LoginFields): LoginForm | undefined {
  const given = ({ names }: LoginForm): number => names.filter((name) => name in fields).length;
  return forms
    .filter(({ input }) => (input.attr("name") ?? "") in fields)
    .sort(
      (a, b) => given(b) - given(a) || a.passwords.length - b.passwords.length || a.names.length - b.names.length,
    )[0];
}

/** Whether a page asks for the same log-in. A form to change the password has other controls. */
export const hasForm = (page: Response, { passwords, names }: Omit<LoginForm, "input">, fields: LoginFields): boolean =>
  loginFormsOf(page).some(
    (other) =>
      String(other.passwords) === String(passwords) &&
      names.every((name) => !(name in fields) || other.names.includes(name)),
  );

/** Whether a page has a log-in form with a control for each of the fields. */
export const asksForAll = (page: Response, fields: LoginFields): boolean =>
  loginFormsOf(page).some(
    ({ passwords, names }) => passwords.length === 1 && Object.keys(fields).every((name) => names.includes(name)),
  );

/** A quick test that spares most pages the parsing. */
export function mentionsPassword({ body }: Response): boolean {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  return bytes.includes("assword") || bytes.includes("ASSWORD");
}

/** Whether a form looks as if it needs its script: it is not posted, or it has a handler. */
export const isSentByScript = ({ input }: { input: Selection }): boolean => {
  const form = input.xpath("ancestor::form");
  return form.attr("method")?.toLowerCase() !== "post" || form.attr("onsubmit") !== undefined;
};

/** What a browser would send, unless that would expose the password. */
export function requestFor(page: Response, input: Selection, fields: LoginFields): RequestInit {
  const request = formRequest(page, input, { fields });
  if (request.method !== "POST")
    throw new Error(
      `the form in ${page.url} is not posted, so it would put the password in a URL. If a script sends it, add --render-auto, or use --cookies`,
    );
  if (page.url.startsWith("https:") && !request.url.startsWith("https:"))
    throw new Error(`the form in ${page.url} would send the password unencrypted, to ${request.url}`);
  // Django, for one, refuses a form over https that has no Referer.
  return { ...request, from: page.url };
}
