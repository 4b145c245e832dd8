import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../../../test/programs.ts";
import { scratch } from "../../../../test/support.ts";
import { select } from "../index.ts";
import { ENDED_BY } from "./nesting.ts";

// Written out, so that a rule that is deleted is still tried.
const OPEN =
  `a abbr acronym article aside b bdo big blockquote button caption center cite code colgroup dd dfn div dt em
fieldset font form h1 h2 h3 h4 h5 h6 head i kbd label legend li map nav optgroup option p q s samp section select small span
strike strong sub sup table tbody td tfoot th thead tr tt u var`.split(/\s/);
const STARTED = [...OPEN, ..."address br col dir dl frameset hr iframe img input menu ol pre ul".split(" ")];
const PAIRS = OPEN.flatMap((open) => STARTED.flatMap((started) => (started === "head" ? [] : `${open} ${started}`)));

/** Where the rules part from libxml2's. The first three are as in a browser. */
const ENDS_HERE_ONLY = ["dd dd", "dt dt", "optgroup optgroup", "u center"];
const ENDS_THERE_ONLY = ["dt dl", "p frameset"];

const QUERY = 'count(//*[@id="open"]/*[@id="started"])';

function markupOf(pair) {
  const [open, started] = pair.split(" ");
  return `${open === "head" ? "" : "<body>"}<${open} id=open><${started} id=started>`;
}

describeWith("xmllint")("beside libxml2", () => {
  test("each start tag ends the same open elements", () => {
    const cwd = scratch("pairs");
    mkdirSync(cwd);
    for (const pair of PAIRS) writeFileSync(join(cwd, pair), markupOf(pair));
    const options = { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] };
    const counts = execFileSync("xmllint", ["--html", "--xpath", QUERY, ...PAIRS], options).match(/\d/g);
    expect(counts).toHaveLength(PAIRS.length);
    const there = PAIRS.filter((_, index) => counts[index] === "0");
    const here = PAIRS.filter((pair) => select({ body: markupOf(pair) }).css("#open > #started").length === 0);
    expect(here.filter((pair) => !there.includes(pair))).toEqual(ENDS_HERE_ONLY);
    expect(there.filter((pair) => !here.includes(pair))).toEqual(ENDS_THERE_ONLY);
  });
});

test("no rule is left out of that comparison", () => {
  const rules = [...ENDED_BY].flatMap(([open, enders]) => [...enders].map((started) => `${open} ${started}`));
  expect(rules.filter((rule) => !PAIRS.includes(rule))).toEqual(["head body"]);
});

test("<body> ends the head", () => {
  expect(select({ body: "<head><body>" }).get()).toBe("<html><head></head><body></body></html>");
});
