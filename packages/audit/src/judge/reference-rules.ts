import { isNavigation, KINDS, type Kind, namesPage } from "@crawl/html/references";
import type { Reference } from "../collect/records.ts";
import { type Anchors, leadsSomewhere, namesAnyOf } from "../read/anchors.ts";
import type { RuleName } from "../rules.ts";
import type { Findings } from "./findings.ts";
import type { Graph } from "./graph.ts";
import { pathOf, type Verdict, verdictOf } from "./verdict.ts";

/** What the rules ask about a URL, worked out once however many references it has. */
interface Target {
  verdict: Verdict | undefined;
  chain: string | undefined;
  isHtml: boolean;
  /** The ids and names on the page that the URL leads to, among which a fragment is looked for. */
  anchors: Anchors | undefined;
  repeatedIds: string[] | undefined;
  /** Whether nothing is there at all. A form's action may rightly refuse a request that lacks its fields. */
  isAbsent: boolean;
}

type Sink = Pick<Findings, "add" | "addReference">;

const NEVER_HTML: readonly Kind[] = ["image", "script", "stylesheet"];

function ruleOf({ is }: Verdict, kind: Kind): RuleName {
  if (is === "broken") return namesPage(kind) ? "broken-link" : "broken-asset";
  return is === "loop" ? "redirect-loop" : "unverified-link";
}

function describe(graph: Graph, id: number): Target {
  const outcome = graph.outcomeOf(id);
  const verdict = verdictOf(graph, id);
  const { hops = [], end = id, type, dropsFragment, status = 404 } = outcome ?? {};
  const page = dropsFragment || verdict ? undefined : graph.tables.page.get(end);
  // A redirect chain that comes back to one of its URLs is setting a cookie, and cannot be shortened.
  const isChain = outcome && hops.length > 1 && verdict?.is !== "loop" && !hops.includes(end);
  return {
    verdict,
    chain: isChain ? pathOf(graph, outcome).join(" → ") : undefined,
    isHtml: type === "text/html" && graph.isOwn(end),
    anchors: page?.anchors,
    repeatedIds: page?.repeatedIds,
    isAbsent: verdict?.is === "broken" && (status === 404 || status === 410),
  };
}

/** The rules about what a reference leads to. */
export class ReferenceRules {
  readonly #graph: Graph;
  readonly #findings: Sink;
  readonly #targets: (Target | undefined)[];

  constructor(graph: Graph, findings: Sink) {
    this.#graph = graph;
    this.#findings = findings;
    this.#targets = Array.from({ length: graph.urls.size });
  }

  check(source: number, references: readonly Reference[]): void {
    const { urls } = this.#graph;
    const findings = this.#findings;
    const isSecure = urls.at(source).startsWith("https:");
    for (const [id, index, text, fragment] of references) {
      const kind = KINDS[index] as Kind;
      const url = urls.at(id);
      this.#targets[id] ??= describe(this.#graph, id);
      const { verdict, chain, isHtml, anchors, repeatedIds, isAbsent } = this.#targets[id];
      if (kind === "form" && !isAbsent) continue;
      if (verdict) findings.addReference(ruleOf(verdict, kind), url, verdict.detail, source, text);
      if (chain) findings.addReference("redirect-chain", url, chain, source, text);
      if (fragment && anchors && isNavigation(kind) && !leadsSomewhere(fragment, anchors))
        findings.addReference(
          "broken-fragment",
          `${url}#${fragment}`,
          `Nothing has the id "${fragment}"`,
          source,
          text,
        );
      if (fragment && repeatedIds && isNavigation(kind) && namesAnyOf(fragment, repeatedIds))
        findings.addReference(
          "id-duplicate",
          `${url}#${fragment}`,
          `Several elements have the id "${fragment}"`,
          source,
          text,
        );
      if (kind === "link" || kind === "preview") continue;
      if (isSecure && url.startsWith("http:") && (kind === "frame" || !namesPage(kind)))
        findings.addReference("mixed-content", url, `This ${kind} is loaded over http`, source, text);
      if (isHtml && NEVER_HTML.includes(kind))
        findings.addReference("soft-404", url, `The server answers with HTML, not the ${kind}`, source, text);
    }
  }

  /** Start pages and the files of a folder, which can fail with nothing referring to them. `earlier` have rules of their own. */
  checkUnreferenced(earlier?: ReadonlyMap<number, unknown>): void {
    const { tables, urls } = this.#graph;
    const referenced = new Set([...tables.same.values(), ...tables.listed.keys()]);
    for (const id of tables.visit.keys()) {
      if (this.#targets[id] || (referenced.has(id) && !tables.start.has(id))) continue;
      const { verdict, chain } = describe(this.#graph, id);
      if (verdict && !earlier?.has(id)) this.#findings.add(ruleOf(verdict, "link"), urls.at(id), verdict.detail);
      if (chain) this.#findings.add("redirect-chain", urls.at(id), chain);
    }
  }
}
