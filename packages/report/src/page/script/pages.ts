import { DEEPEST, SHALLOW, UNREACHED } from "../site-pages.ts";

/** The list of pages. A row is `[url, section, depth, title]`, and its depth is -1 if no links lead to it. */
export const PAGES = `
pagedList("page-", ["search", "section", "depth"], () => {
  const [section, { value: wanted }] = [byId("page-section"), byId("page-depth")];
  const hits = wordsOf(byId("page-search").value).map((word) => hitsOf((text) => text.includes(word)));
  const isAtDepth = (depth) => (wanted === "deep" ? depth > ${SHALLOW} : Number(wanted) === (depth < 0 ? ${UNREACHED} : Math.min(depth, ${DEEPEST})));
  for (const button of byId("section-findings").children) button.hidden = button.value !== section.value;
  const found = pages.filter(([url, its, depth, title]) =>
    (!section.value || its === section.selectedIndex - 1) && (!wanted || isAtDepth(depth)) && hits.every((hit) => hit[url] || hit[title]));
  return { found };
}, ([url, , depth, title]) => {
  const findings = make("button", "plain", "Findings");
  findings.dataset.go = new URLSearchParams({ filter: "", search: "on:" + strings[url], from: "", at: "findings" });
  findings.setAttribute("aria-label", "Findings on " + strings[url]);
  return make("li", "page", make("div", "", linkTo(url), " ", make("span", "faint", strings[title])),
    make("span", "faint", depth < 0 ? "no path" : counted(depth, "click")), rows.length > 0 ? findings : "");
});
`;
