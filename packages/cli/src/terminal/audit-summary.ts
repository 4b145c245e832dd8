import type { AuditResult, DetailedFinding } from "@crawl/audit";
import { printable } from "@crawl/core";
import { formatCount } from "../units.ts";

/** How many findings of a rule are shown, and how many referring pages of an error. */
const SHOWN = { error: 10, warning: 3 };
const REFERRERS_SHOWN = 2;
const NEW_SHOWN = 50;
const COLORS = { error: 31, warning: 33, passed: 32, faint: 2 };

type Rule = AuditResult["rules"][string];

interface Group {
  count: number;
  known: number;
  /** The new findings that most pages refer to. */
  worst: DetailedFinding<string>[];
}

interface Style {
  /** Whether the findings are listed, or only counted. */
  isFull: boolean;
  failOn: string;
}

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function groupsOf(findings: Iterable<DetailedFinding<string>>): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const finding of findings) {
    const group = groups.get(finding.rule) ?? { count: 0, known: 0, worst: [] };
    groups.set(finding.rule, group);
    group.count++;
    if (finding.known) group.known++;
    else group.worst = [...group.worst, finding].sort((a, b) => b.count - a.count).slice(0, SHOWN[finding.severity]);
  }
  return groups;
}

type Paint = (tone: keyof typeof COLORS, text: string) => string;

function findingLines({ severity, url, detail, from, texts, count }: DetailedFinding<string>, paint: Paint): string[] {
  const shown = severity === "error" ? from.slice(0, REFERRERS_SHOWN) : [];
  const referrers = shown.map((page, index) => `on ${page}${texts[index] ? ` as "${texts[index]}"` : ""}`);
  if (shown.length > 0 && count > shown.length) referrers.push(`and ${counted(count - shown.length, "more page")}`);
  const below = [detail, ...referrers].map((line) => `      ${paint("faint", printable(line))}`);
  return [`  ${printable(url)}`, ...below];
}

function groupLines(rule: string, { severity, how }: Rule, { count, known, worst }: Group, paint: Paint): string[] {
  const rest = count - known - worst.length;
  return [
    "",
    `${paint(severity, rule)}: ${counted(count, severity)}${known > 0 ? `, ${formatCount(known)} in the baseline` : ""}. ${how}`,
    ...worst.flatMap((finding) => findingLines(finding, paint)),
    ...(rest > 0 ? [`  and ${formatCount(rest)} more`] : []),
  ];
}

/** For a CI log: a line for each finding that the baseline lacks, errors first. */
function newLines(findings: Iterable<DetailedFinding<string>>): string[] {
  const lines: string[] = [];
  let count = 0;
  for (const { known, severity, rule, url, detail, from } of findings) {
    if (known || count++ >= NEW_SHOWN) continue;
    const where = severity === "error" && from[0] ? ` on ${from[0]}` : "";
    lines.push(printable(`New ${severity}: ${rule} ${url}${where}: ${detail}`));
  }
  return count > NEW_SHOWN ? [...lines, `and ${counted(count - NEW_SHOWN, "more new finding")}`] : lines;
}

/**
 * The findings by rule, and the verdict. Errors come last, so that they are still on the screen when the command ends.
 */
export function summaryOf(result: AuditResult<string>, { isFull, failOn }: Style): string[] {
  const { findings, passed, limit, rules, hasBaseline } = result;
  const hasColor = isFull && !process.env.NO_COLOR && process.stdout.hasColors?.();
  const paint: Paint = (tone, text) => (hasColor ? `\x1b[${COLORS[tone]}m${text}\x1b[0m` : text);
  const groups = [...groupsOf(findings())].reverse();
  const totals = (["error", "warning"] as const).map((severity) => {
    const own = groups.filter(([rule]) => rules[rule]?.severity === severity).map(([, group]) => group);
    const all = own.reduce((total, { count }) => total + count, 0);
    const fresh = own.reduce((total, { count, known }) => total + count - known, 0);
    return counted(all, severity) + (hasBaseline ? ` (${formatCount(fresh)} new)` : "");
  });
  const outcome =
    failOn === "never"
      ? "Found"
      : !passed
        ? paint("error", "Failed")
        : limit
          ? paint("warning", "Incomplete")
          : paint("passed", "Passed");
  const verdict = `${outcome}: ${totals.join(", ")}${limit ? `, in the pages that were read before the limit ${limit}` : ""}`;
  if (!isFull) return [...(hasBaseline ? newLines(findings()) : []), verdict];
  const isCut = groups.some(([, { count, known, worst }]) => count > known + worst.length);
  return [
    ...groups.flatMap(([rule, group]) => groupLines(rule, rules[rule] as Rule, group, paint)),
    "",
    verdict + (isCut ? ". For all of them: --report audit.html, or -o findings.csv" : ""),
  ];
}
