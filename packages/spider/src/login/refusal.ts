import type { Response } from "@crawl/core";
import { decode, isHtml, select } from "@crawl/html";
import { hasForm, type LoginForm, loginFormsOf, offersSignOut } from "./form.ts";
import type { NameStep } from "./name-step.ts";
import type { LoginFields } from "./options.ts";

export const COMPLAINT = /\b(?:wrong|invalid|incorrect|denied|failed|locked)\b/i;
const NOTICE = '[role="alert"], [class*="error" i], [id*="error" i], .alert-danger';

/** What came of posting a log-in form. */
export interface Outcome {
  /** The page with the form, and the one that the post ended on. */
  before: Response;
  after: Response;
  form: LoginForm;
  fields: LoginFields;
  /** The form that came before, in a log-in of two steps. */
  nameStep?: NameStep;
  wasRedirected: boolean;
  gotCookie: boolean;
}

function signOf({ before, after, form, fields, nameStep, wasRedirected, gotCookie }: Outcome): string | undefined {
  const { status } = after;
  // A site may well sign a user in and then redirect to a page that is missing, as Django does by default.
  if (status >= 400 && (!wasRedirected || status === 401 || (status === 403 && !gotCookie)))
    return `the site answered HTTP ${status}`;
  if (offersSignOut(after) && !offersSignOut(before)) return undefined;
  if (hasForm(after, form, fields)) return "the site asked for the password again";
  if (nameStep?.isOn(after)) return "the site asked for the name again";
  const isAnswer = !wasRedirected || new URL(after.url).pathname === new URL(before.url).pathname;
  const text = isHtml(after) ? select(after).css(":root").innerText() : decode(after);
  return isAnswer && !gotCookie && COMPLAINT.test(text ?? "") ? "the site refused it" : undefined;
}

/** The site's own words in brackets, if it has any, without the values, which it may repeat. */
export function noticeOf(after: Response, fields: LoginFields): string {
  const notices = isHtml(after) ? select(after).css(NOTICE) : [];
  let text = Array.from(notices, (notice) => notice.innerText() ?? "").find(Boolean);
  const values = Object.values(fields).flatMap((value) => [value ?? []].flat().map(String));
  const oneLine = (words: string): string => words.replace(/\s+/g, " ").trim();
  for (const value of values.map(oneLine).sort((a, b) => b.length - a.length))
    if (value) text = text && oneLine(text).replaceAll(value, "***");
  return text ? ` ("${text.slice(0, 200)}")` : "";
}

/** Why a log-in seems to have been refused, if it does. No standard says how a site tells. */
export function refusalOf(outcome: Outcome): string | undefined {
  const sign = signOf(outcome);
  if (!sign) return undefined;
  const { after, form, fields, nameStep } = outcome;
  const notice = noticeOf(after, { ...nameStep?.fields, ...fields });
  const strays = Object.keys(fields).filter((name) => !form.names.includes(name));
  const hint = strays.length > 0 ? `. Its form has ${form.names.join(", ")}, but no ${strays.join(" or ")}` : "";
  return `${sign}${notice}${hint}`;
}

/** Why the first step of a log-in led to no form that the password can be put in, as the rest of a sentence. */
export function whyNoPassword(after: Response, nameStep: NameStep, fields: LoginFields): string {
  const [sent, notice] = [Object.keys(nameStep.fields).join(" and "), noticeOf(after, fields)];
  if (after.status >= 400) return `did not accept ${sent}: the site answered HTTP ${after.status}${notice}`;
  const [other] = loginFormsOf(after);
  if (other) return `took ${sent}, but no value is given for the password. Its form has ${other.names.join(", ")}`;
  if (nameStep.isOn(after)) return `did not accept ${sent}: the site asked for the name again${notice}`;
  const advice = "If a script builds that form, add --render-auto, or use --cookies";
  return `took ${sent}, but then ${new URL(after.url).origin} asked for no password${notice}. ${advice}`;
}
