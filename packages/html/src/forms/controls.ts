import type { Element } from "domhandler";
import type { Slot } from "../parse/outline.ts";
import { Tag, Tokenizer } from "../parse/tokens.ts";
import type { Tree } from "../parse/tree.ts";

/** An element that a form may send. */
export interface Control {
  element: Element;
  /** An input's or a button's `type`; otherwise `select` or `textarea`. */
  type: string;
  name: string;
  disabled: boolean;
}

export interface Form {
  element: Element;
  /** In document order. */
  controls: Control[];
}

const CONTROLS = new Set(["button", "input", "select", "textarea"]);

/**
 * The form that was open at each control and form, both by the offsets of their start tags. A browser goes by the tags and
 * not by the tree, so `<div><form></div><input></form>` has an input, and a second `<form>` inside a form is ignored.
 */
function openForms(markup: string): Map<number, number> {
  const owners = new Map<number, number>();
  let open: number | undefined;
  let templates = 0;
  const tokenizer = new Tokenizer(markup, false, {
    tag: (name) => new Tag(name, false),
    startTag({ name }, start) {
      if (name === "template") templates++;
      if (name === "form" && templates === 0) open ??= start;
      if (open !== undefined && (name === "form" || CONTROLS.has(name))) owners.set(start, open);
    },
    endTag({ name }) {
      if (name === "template" && templates > 0) templates--;
      if (name === "form" && templates === 0) open = undefined;
    },
    content() {},
  });
  while (tokenizer.step());
  return owners;
}

function typeOf({ name, attribs }: Element): string {
  const type = attribs.type?.toLowerCase();
  if (name !== "button") return name === "input" ? (type ?? "text") : name;
  if (type === "reset" || type === "button" || type === "submit") return type;
  // A button that commands another element, such as a dialog, submits only if its type says so.
  return "commandfor" in attribs || "command" in attribs ? "button" : "submit";
}

function read(tree: Tree): Form[] {
  tree.link();
  const owners = openForms(tree.markup);
  const forms = new Map<number | undefined, Form>();
  const firstWithId = new Map<string, number>();
  const controls: [Slot, Control][] = [];
  /** A disabled fieldset disables all that is in it, but for its first legend. */
  const disabled = new Set<Slot | undefined>();
  for (let slot = tree.at(1); slot; slot = tree.at(slot.index + 1)) {
    if (!slot.tag) continue;
    const element = tree.element(slot);
    const { name, attribs } = element;
    const parent = slot.parent as Slot;
    const above = parent.tag?.name === "fieldset" ? tree.element(parent) : undefined;
    const isLegend = name === "legend" && above?.children.find((child) => (child as Element).name === name) === element;
    if (disabled.has(isLegend ? parent.parent : parent) || (name === "fieldset" && "disabled" in attribs))
      disabled.add(slot);
    if (attribs.id && !firstWithId.has(attribs.id)) firstWithId.set(attribs.id, slot.start);
    if (name === "form" && owners.get(slot.start) === slot.start) forms.set(slot.start, { element, controls: [] });
    else if (CONTROLS.has(name)) {
      const control = { element, type: typeOf(element), name: attribs.name ?? "" };
      controls.push([slot, { ...control, disabled: disabled.has(slot) || "disabled" in attribs }]);
    } else if (name === "template") slot = tree.at(slot.last) as Slot;
  }
  for (const [{ start }, control] of controls) {
    const id = control.element.attribs.form;
    forms.get(id === undefined ? owners.get(start) : firstWithId.get(id))?.controls.push(control);
  }
  return [...forms.values()];
}

/** A page's forms, each with the controls that it owns. */
export const formsOf = (tree: Tree): Form[] => tree.derived(read, () => read(tree));
