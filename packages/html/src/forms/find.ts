import type { Element } from "domhandler";
import { isElement, type Match, type Tree, textOf } from "../parse/tree.ts";
import { partsOf, type Selection } from "../select/select.ts";
import { compileSelector } from "../select/selector.ts";
import type { Control, Form } from "./controls.ts";
import { isSubmitButton } from "./entries.ts";

/** A page has one tree for each parser. Given an element from the other tree, this finds the same one in `tree`. */
function counterpart(element: Element, from: Tree, tree: Tree): Element | undefined {
  const tagOf = ({ name, attribs }: Element) => JSON.stringify([name, attribs]);
  const tag = tagOf(element);
  const alike = ({ nodes }: Tree) =>
    nodes.filter(isElement).filter((other) => other.name === element.name && tagOf(other) === tag);
  return alike(tree)[alike(from).indexOf(element)];
}

function elementsOf(tree: Tree, wanted: string | Selection): Element[] {
  if (typeof wanted === "string") return compileSelector(wanted)(tree, [tree.root], {}).filter(isElement);
  const { tree: from, matches } = partsOf(wanted);
  const [first] = matches.filter(isElement);
  if (from === tree || !first) return matches.filter(isElement);
  return [counterpart(first, from, tree) ?? []].flat();
}

const describe = (wanted: string | Selection): string => (typeof wanted === "string" ? `"${wanted}"` : "the selection");
const listOf = (names: string[]): string =>
  names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");

function selectorOf({ element: { attribs } }: Form): string {
  const key = ["id", "name", "action"].find((name) => attribs[name]);
  return key ? `form[${key}=${JSON.stringify(attribs[key])}]` : "form";
}

/** The form that is selected, that owns a selected control, or that is inside a selected element. */
function selectedForm(tree: Tree, forms: Form[], elements: Element[]): Form | undefined {
  const owners = new Map<Match, Form>();
  for (const form of forms) for (const { element } of [form, ...form.controls]) owners.set(element, form);
  const [owned] = elements.flatMap((element) => owners.get(element) ?? []);
  if (owned || !elements[0]) return owned;
  const { index, last } = tree.slotOf(elements[0]);
  return forms.find(({ element }) => tree.slotOf(element).index > index && tree.slotOf(element).index <= last);
}

/** The form that is asked for or, if none is, the first that has the most of the `names`. */
export function findForm(
  tree: Tree,
  forms: Form[],
  wanted: string | Selection | undefined,
  names: string[],
  page: string,
): Form {
  if (forms.length === 0) throw new Error(`There is no form in ${page}. If a script builds it, render the page`);
  if (wanted === undefined) {
    const score = ({ controls }: Form) =>
      names.filter((name) => controls.some((control) => control.name === name)).length;
    return forms.reduce((best, form) => (score(form) > score(best) ? form : best));
  }
  const form = selectedForm(tree, forms, elementsOf(tree, wanted));
  if (form) return form;
  throw new Error(`No form in ${page} matches ${describe(wanted)}. It has ${listOf(forms.map(selectorOf))}`);
}

/** The button that is asked for or, if none is, the one that pressing Enter would click. */
export function findButton(
  tree: Tree,
  form: Form,
  wanted: string | Selection | boolean | undefined,
  page: string,
): Control | undefined {
  if (wanted === false) return undefined;
  const buttons = form.controls.filter(isSubmitButton);
  if (wanted === undefined || wanted === true) return buttons.find(({ disabled }) => !disabled);
  const labelOf = ({ element }: Control) => textOf(tree, element).replace(/\s+/g, " ").trim() || element.attribs.value;
  let button = buttons.find((one) => [one.name, one.element.attribs.value, labelOf(one)].includes(wanted as string));
  let cause: unknown;
  try {
    const selected = new Set(button ? [] : elementsOf(tree, wanted));
    button ??= buttons.find(({ element }) => selected.has(element));
  } catch (error) {
    // A label such as "Go!" is an invalid selector. A list of the form's buttons helps more than a syntax error.
    cause = error;
  }
  if (button) return button;
  const known = buttons.map((one) => JSON.stringify(labelOf(one) || one.name));
  const has = known.length > 0 ? `It has ${listOf(known)}` : "It has none";
  throw new Error(`No submit button of ${selectorOf(form)} in ${page} matches ${describe(wanted)}. ${has}`, { cause });
}
