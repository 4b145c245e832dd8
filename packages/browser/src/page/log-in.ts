import type { Context, Request, Response } from "@crawl/core";
import type { Locator, Page } from "playwright-core";
import { until } from "./waiting.ts";

/** A log-in's progress, which lasts from one of its pages to the next. */
export interface Filling {
  /** The values, by the names of their controls. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** The names of those that have been sent. */
  readonly sent: Set<string>;
  /** Set just before the password is typed. */
  password?: string;
  /** Whether the latest page showed an input for a password in the end. */
  asksForPassword?: boolean;
}

/** One page of a log-in. Its requests go through `fetch`, which keeps them out of caches and archives. */
export interface LoginPage {
  request: Request;
  document: Response;
  filling: Filling;
  fetch: Context["fetch"];
}

const PASSWORD = 'input[type="password" i]';
const TEXT = 'input:is(:not([type]), [type="text" i], [type="email" i], [type="tel" i])';
const PASSWORD_NAME = /pass|pwd|^pw?$|secret/i;
const SIGN_OUT = ["logout", "log-out", "signout", "sign-out"].map((word) => `a[href*="${word}" i]`).join(", ");
const SUBMIT = 'button:not([type="button" i], [type="reset" i]), input[type="submit" i]';
const SUBMIT_WORDS = /^\W*(?:(?:log|sign)\s*[io]n|continue|next|submit)\W*$/i;
/** How long a page gets to show its form, and then to answer it. */
const WAIT_MS = { form: 10_000, answer: 5000, lastLook: 1000 };

const visible = (scope: Page | Locator, selector: string): Locator => scope.locator(selector).filter({ visible: true });
const has = async (locator: Locator): Promise<boolean> => (await locator.count()) > 0;

function named(scope: Page | Locator, name: string): Locator {
  const attributes = ["name", "id", "formcontrolname", "autocomplete"].map(
    (each) => `[${each}=${JSON.stringify(name)}]`,
  );
  return visible(scope, `:is(input, select):is(${attributes.join(", ")})`).first();
}

/** The controls that are in view, by field. A script's form often names none, so they are then told by their type. */
async function controlsOf(
  page: Page,
  names: string[],
): Promise<{ scope: Page | Locator; found: Map<string, Locator> }> {
  // A form to register or to change the password has two.
  const forms = await visible(page, `form:has(${PASSWORD})`).all();
  const counts = await Promise.all(forms.map((form) => visible(form, PASSWORD).count()));
  const scope = forms[counts.indexOf(1)] ?? page;
  const found = new Map<string, Locator>();
  const passwords = await visible(scope, PASSWORD).count();
  // Someone who is signed in already may be shown any page, whose forms must be left alone.
  if (passwords > 1 || (await has(visible(page, SIGN_OUT)))) return { scope, found };
  for (const name of names) if (await has(named(scope, name))) found.set(name, named(scope, name));
  const missing = names.filter((name) => !found.has(name));
  const [secrets, others] = [true, false].map((is) => missing.filter((name) => PASSWORD_NAME.test(name) === is));
  if (passwords === 1 && secrets?.length === 1) found.set(secrets[0] as string, visible(scope, PASSWORD));
  const text = visible(scope, passwords === 1 ? TEXT : 'input[autocomplete~="username" i]');
  const isFree = names.every((name) => !found.has(name) || PASSWORD_NAME.test(name));
  if (others?.length === 1 && isFree && (await text.count()) === 1) found.set(others[0] as string, text);
  return { scope, found };
}

async function fill(control: Locator, value: unknown): Promise<void> {
  const type = (await control.getAttribute("type"))?.toLowerCase();
  if (type === "checkbox") return control.setChecked(Boolean(value));
  if (await has(control.and(control.page().locator("select")))) return void (await control.selectOption(String(value)));
  await control.fill(String(value));
}

/** Presses one thing, once, since a second try could lock the account. */
async function send(scope: Page | Locator, last: Locator): Promise<void> {
  const isInForm = await has(last.locator("xpath=ancestor::form").locator(SUBMIT));
  const button = scope.getByRole("button", { name: SUBMIT_WORDS }).last();
  const buttons = visible(scope, "button");
  const only = (await buttons.count()) === 1 ? buttons : undefined;
  const target = isInForm ? undefined : (await has(button)) ? button : only;
  await (target ? target.click() : last.press("Enter"));
}

/**
 * Fills in and sends whatever steps of a log-in the page shows. Once the password has been sent, it only looks at whether
 * the page still asks for one. `isQuiet` tells whether the page's requests have been answered.
 */
export async function logIn(page: Page, filling: Filling, isQuiet: () => boolean): Promise<void> {
  const { fields, sent } = filling;
  const within = (ms: number, isDone: () => Promise<boolean>): Promise<void> => {
    const end = performance.now() + ms;
    return until(async () => (await isDone()) || performance.now() > end + (isQuiet() ? 0 : WAIT_MS.answer), 100);
  };
  const asks = async (): Promise<boolean> => (await visible(page, PASSWORD).count()) === 1;
  if (filling.password !== undefined) await within(WAIT_MS.lastLook, asks);
  while (filling.password === undefined) {
    let step: Awaited<ReturnType<typeof controlsOf>> = { scope: page, found: new Map() };
    const isNew = (): boolean => [...step.found.keys()].some((name) => !sent.has(name));
    await within(WAIT_MS.form, async () => {
      step = await controlsOf(page, Object.keys(fields));
      return isNew();
    });
    if (!isNew()) break;
    let last: Locator | undefined;
    for (const [name, control] of step.found) {
      if (sent.has(name) && !(await control.isEditable())) continue;
      const type = (await control.getAttribute("type"))?.toLowerCase();
      if (type === "password") filling.password = String(fields[name]);
      if (type === "password" || filling.password === undefined) last = control;
      await fill(control, fields[name]);
      sent.add(name);
    }
    if (last) await send(step.scope, last);
    if (filling.password !== undefined) await within(WAIT_MS.answer, async () => isQuiet() && !(await asks()));
  }
  filling.asksForPassword = await asks();
}
