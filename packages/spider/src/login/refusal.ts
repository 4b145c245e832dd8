import type { Response } from "@crawl/core";
import { decode, isHtml, select } from "@crawl/html";
import { hasForm, type LoginForm } from "./form.ts";
import type { LoginFields } from "./options.ts";

const COMPLAINT = /\b(?:wrong|invalid|incorrect|denied|failed|locked)\b/i;
const NOTICE = '[role="alert"], [class*="error" i], [id*="error" i], .alert-danger';
const SIGN_OUT = ["logout", "log-out", "log_out", "signout", "sign-out", "sign_out"]
  .map((word) => `a[href*="${word}" i], form[action*="${word}" i]`)
  .join(", ");

/** What came of posting a log-in form. */
export interface Outcome {
  /** The page with the form, and the one that the post ended on. */
  before: Response;
  after: Response;
  form: LoginForm;
  fields: LoginFields;
  wasRedirected: boolean;
  gotCookie: boolean;
}

const offersSignOut = (page: Response): boolean => isHtml(page) && select(page).css(SIGN_OUT).length > 0;

function signOf({ before, after, form, fields, wasRedirected, gotCookie }: Outcome): string | undefined {
  const { status } = after;
  // A site may well sign a user in and then redirect to a page that is missing, as Django does by default.
  if (status >= 400 && (!wasRedirected || status === 401 || (status === 403 && !gotCookie)))
    return `the site answered HTTP ${status}`;
  if (offersSignOut(after) && !offersSignOut(before)) return undefined;
  if (hasForm(after, form, fields)) return "the site asked for the password again";
  const isAnswer = !wasRedirected || new URL(after.url).pathname === new URL(before.url).pathname;
  const text = isHtml(after) ? select(after).css(":root").innerText() : decode(after);
  return isAnswer && !gotCookie && COMPLAINT.test(text ?? "") ? "the site refused it" : undefined;
}

/** The site's own words, without the values, which it may repeat. */
function noticeOf({ after, fields }: Outcome): string | undefined {
  const notices = isHtml(after) ? select(after).css(NOTICE) : [];
  let text = Array.from(notices, (notice) => notice.innerText() ?? "").find(Boolean);
  const values = Object.values(fields).flatMap((value) => [value ?? []].flat().map(String));
  const oneLine = (words: string): string => words.replace(/\s+/g, " ").trim();
  for (const value of values.map(oneLine).sort((a, b) => b.length - a.length))
    if (value) text = text && oneLine(text).replaceAll(value, "***");
  return text?.slice(0, 200);
}

/** Why a log-in seems to have been refused, if it does. No standard says how a site tells. */
export function refusalOf(outcome: Outcome): string | undefined {
  const sign = signOf(outcome);
  if (!sign) return undefined;
  const { form, fields } = outcome;
  const notice = noticeOf(outcome);
  const strays = Object.keys(fields).filter((name) => !form.names.includes(name));
  const hint = strays.length > 0 ? `. Its form has ${form.names.join(", ")}, but no ${strays.join(" or ")}` : "";
  return `${sign}${notice ? ` ("${notice}")` : ""}${hint}`;
}
