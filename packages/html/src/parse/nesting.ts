// How sloppy HTML nests. The rules follow libxml2, so that selectors written for Scrapy find the same elements.

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(" "));

/** Elements that have no content and no end tag. */
export const VOID = setOf(
  "area base basefont br col embed frame hr img input isindex link meta param source track wbr",
);

/** Elements that belong in `<head>` when they come before any content. */
export const HEAD_CONTENT = setOf("base link meta script style title");

/** Elements whose content is text in which `&` and `<` mean nothing. */
export const RAW_TEXT = setOf("iframe noembed noframes plaintext script style xmp");

/** For an element in which tags mean nothing, what ends its content. */
export const RAW_TEXT_ENDS: ReadonlyMap<string, RegExp> = new Map(
  [...RAW_TEXT, "textarea", "title"].map((name) => [
    name,
    name === "plaintext" ? /$/g : new RegExp(`</${name}[\\t\\n\\f />]`, "gi"),
  ]),
);

/** Attributes whose value, if none is written, is their own name. */
export const FLAGS = setOf(
  "checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap readonly selected",
);

const CELL_ENDERS = "tbody td tfoot th tr";
const BLOCKS =
  "address blockquote center dd dir div dl dt fieldset form h1 h2 h3 h4 h5 h6 hr li menu ol p pre table ul";
const INLINES = "a abbr acronym b bdo big br cite code dfn em font i iframe img kbd map q s samp small span strike";

/** For an element, the start tags that end it when it is the innermost one open. */
export const ENDED_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    a: "a fieldset table td th",
    "b i u": "center p td th",
    "big s small strike tt": "p",
    caption: "col colgroup tbody tfoot thead tr",
    colgroup: "colgroup tbody tfoot thead tr",
    "dd dt": "dd dt",
    font: "center td th",
    form: "form",
    "h1 h2 h3 h4 h5 h6": "fieldset form li p table",
    head: `${BLOCKS} ${INLINES} body frameset strong sub sup tt u var`,
    legend: "fieldset",
    li: "li",
    optgroup: "optgroup",
    option: "optgroup option",
    p: `${BLOCKS} ${CELL_ENDERS} caption col colgroup`,
    span: "td th",
    "tbody thead": "tbody tfoot",
    "td th": CELL_ENDERS,
    tfoot: "tbody",
    tr: "tbody tfoot tr",
  }).flatMap(([names, enders]) => names.split(" ").map((name) => [name, setOf(enders)] as const)),
);

/** An end tag is ignored if it would also close an element of a higher rank. Other elements rank 0. */
export const RANKS: ReadonlyMap<string, number> = new Map(
  Object.entries({ div: 1, td: 2, th: 2, tr: 3, thead: 4, tbody: 4, tfoot: 4, table: 5, head: 6, body: 6 }),
);
