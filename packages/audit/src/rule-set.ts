import { optionError } from "./errors.ts";
import type { AuditOptions } from "./options.ts";
import type { AuditRule, Rules } from "./rule.ts";
import { RULES } from "./rules.ts";

function checkRule(name: string, rule: AuditRule): void {
  const refuse = (problem: string): never => {
    throw optionError(`The audit rule "${name}" ${problem}.`);
  };
  if (!/^[^\s=]+$/.test(name)) refuse('needs a name without spaces or "=", so that --ignore can name it');
  if (rule.severity !== "error" && rule.severity !== "warning") refuse('needs a severity, "error" or "warning"');
  if (typeof rule.why !== "string" || typeof rule.how !== "string") refuse("needs a sentence each for why and how");
  const checks = [rule.checkPage, rule.checkSite].filter((check) => check !== undefined);
  if (checks.some((check) => typeof check !== "function") || (checks.length === 0 && !Object.hasOwn(RULES, name)))
    refuse("needs a function as its checkPage or checkSite");
}

/**
 * An audit's rules, errors first. A plugin's rule with a built-in name and no check of its own keeps the built-in
 * check, and so only changes its severity or its words.
 */
export function ruleSet(provided: Rules, ignore: AuditOptions["ignore"] = []): Rules {
  const rules: Record<string, AuditRule> = { ...RULES };
  for (const [name, given] of Object.entries(provided)) {
    const rule: AuditRule = Object(given);
    const merged = rule.checkPage || rule.checkSite ? rule : { ...rules[name], ...rule };
    checkRule(name, merged);
    rules[name] = merged;
  }
  const unknown = ignore.find(({ rule }) => !Object.hasOwn(rules, rule));
  if (unknown) throw optionError(`There is no rule "${unknown.rule}". The rules are ${Object.keys(rules).join(", ")}.`);
  const rank = ([, { severity }]: [string, AuditRule]): number => Number(severity === "warning");
  return Object.fromEntries(Object.entries(rules).sort((a, b) => rank(a) - rank(b)));
}
