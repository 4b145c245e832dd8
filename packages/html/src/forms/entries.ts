// The HTML Standard's "constructing the entry list", for a page on which no script has run.
import type { Element } from "domhandler";
import type { Slot } from "../parse/outline.ts";
import { type Tree, textOf } from "../parse/tree.ts";
import type { Control } from "./controls.ts";
import { inputValue } from "./input-value.ts";

export interface Entry {
  name: string;
  value: string;
  /** Whether it stands for a file input, with no file chosen. */
  isFile?: boolean;
}

type Scalar = string | number | boolean;

/** What a user fills in, by the controls' names. */
export type FormFields = Record<string, Scalar | readonly Scalar[] | null | undefined>;

export const isSubmitButton = ({ type }: Control): boolean => type === "submit" || type === "image";

function chosenValues(tree: Tree, select: Element): string[] {
  const options: Element[] = [];
  const { index: first, last } = tree.slotOf(select);
  for (let index = first; index <= last; index++) {
    const slot = tree.at(index) as Slot;
    if (slot.tag?.name === "option") options.push(tree.element(slot));
  }
  const isEnabled = ({ attribs, parent }: Element) =>
    !("disabled" in attribs || "disabled" in (parent as Element).attribs);
  let chosen = options.filter(({ attribs }) => "selected" in attribs);
  if (!("multiple" in select.attribs)) {
    // A drop-down always shows an option; a list box need not.
    const isListBox = Number.parseInt(select.attribs.size ?? "", 10) > 1;
    chosen = chosen.length > 0 || isListBox ? chosen.slice(-1) : options.filter(isEnabled).slice(0, 1);
  }
  const labelOf = (option: Element) =>
    textOf(tree, option)
      .replace(/[\t\n\f\r ]+/g, " ")
      .replace(/^ | $/g, "");
  return chosen.filter(isEnabled).map((option) => option.attribs.value ?? labelOf(option));
}

function entriesOfControl(tree: Tree, control: Control, charset: string): Entry[] {
  const { element, type, name } = control;
  const { value, checked, dirname } = element.attribs;
  if (type === "image") return ["x", "y"].map((axis) => ({ name: name ? `${name}.${axis}` : axis, value: "0" }));
  if (name === "" || type === "reset" || type === "button") return [];
  if (type === "submit") return [{ name, value: value ?? (element.name === "input" ? "Submit" : "") }];
  if (type === "checkbox" || type === "radio") return checked === undefined ? [] : [{ name, value: value ?? "on" }];
  if (type === "select") return chosenValues(tree, element).map((value) => ({ name, value }));
  if (type === "file") return [{ name, value: "", isFile: true }];
  if (type === "hidden" && name.toLowerCase() === "_charset_") return [{ name, value: charset }];
  const typed = type === "textarea" ? textOf(tree, element).replace(/^\n/, "") : inputValue(control);
  const direction = dirname ? [{ name: dirname, value: element.attribs.dir === "rtl" ? "rtl" : "ltr" }] : [];
  return [{ name, value: typed }, ...direction];
}

/** What a form sends, with the values in `fields` in the place of its own, or else after them. */
export function entriesOf(
  tree: Tree,
  controls: Control[],
  button: Control | undefined,
  fields: FormFields,
  charset: string,
): Entry[] {
  const given = new Map(Object.entries(fields).filter(([, value]) => value !== undefined));
  const placed = new Set<string>();
  function fill(name: string, control?: Control): Entry[] {
    if (placed.has(name)) return [];
    placed.add(name);
    const value = given.get(name);
    const ticks = typeof value === "boolean" && control?.type === "checkbox";
    const values = ticks ? (value ? [control.element.attribs.value ?? "on"] : []) : [value ?? []].flat();
    return values.map((value) => {
      if (typeof value === "object")
        throw new TypeError(`The form field "${name}" must be text, a number, a boolean or an array of those`);
      return { name, value: String(value) };
    });
  }
  // Checking a radio button unchecks those of its name that came before it.
  const radios = controls.filter(({ type, element }) => type === "radio" && "checked" in element.attribs);
  const checked = new Map(radios.map((radio) => [radio.name, radio]));
  const own = controls.flatMap((control) => {
    const { name, type } = control;
    // A button that is asked for counts though it is disabled: a script would have enabled it.
    if (isSubmitButton(control) ? control !== button : control.disabled) return [];
    // Frameworks put a hidden "0" before a checkbox of the same name, and `true` or `false` means the checkbox.
    const value = given.get(name);
    const isForCheckbox =
      typeof value === "boolean" && controls.some((other) => other.name === name && other.type === "checkbox");
    if (given.has(name) && (!isForCheckbox || type === "checkbox")) return fill(name, control);
    if (type === "radio" && checked.get(name) !== control) return [];
    return entriesOfControl(tree, control, charset).flatMap((entry) =>
      entry.name !== name && given.has(entry.name) ? fill(entry.name) : entry,
    );
  });
  return [...own, ...[...given.keys()].flatMap((name) => fill(name))];
}
