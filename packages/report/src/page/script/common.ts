import { ENCODED } from "../../text.ts";

/** What the lists share. Crawled text goes only into text nodes, and into links that are checked to be http(s). */
export const COMMON = String.raw`
const { origin: site, strings, files, groups, sources, rows, pages, changes } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const format = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => format(count) + " " + noun + (count === 1 ? "" : "s");
const folded = (text) => text.normalize().toLowerCase();
let lowered;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function link(label, file) {
  const url = /^\/(?!\/)/.test(label) ? site + label : label;
  const isLive = /^https?:\/\/(?![^/]*\.invalid\/)/.test(url) && !url.endsWith("…");
  if (!file && !isLive) return make("span", "", label);
  const anchor = Object.assign(make("a", "", label), { href: file ?? url, target: "_blank" });
  // Read back, it is percent-encoded again.
  anchor.setAttribute("href", file ?? anchor.href);
  return anchor;
}
const linkTo = (place) => link(strings[place], files[place]);

function decoded(run) {
  try {
    return decodeURIComponent(run);
  } catch {
    return run;
  }
}

/** A search's words, spelled as the lists show addresses, so that a pasted one is found too. */
const wordsOf = (search) =>
  search.split(/\s+/).filter(Boolean).map((word) =>
    folded(word.replace(/^(on:|in:)?(https?:\/\/[^/]*)(?=\/)/i, (all, keyword = "", origin) => (origin === site ? keyword : all)).replace(${ENCODED}, decoded)));

/** Each string is searched once, however many rows have it. Gives the answers by place. */
function hitsOf(test) {
  lowered ??= strings.map((text) => folded(text.includes("%") ? text.replace(${ENCODED}, decoded) : text));
  return lowered.map(test);
}
`;
