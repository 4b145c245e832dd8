import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import oracle from "xpath";
import { select } from "../index.ts";
import { AXES } from "./syntax.ts";

const pick = (words) => fc.constantFrom(...words.split(" "));
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));

/** Markup that HTML and XML read alike. Some names are rare, so that searches have far to go. */
function documents(names, attributes) {
  const move = fc.oneof(
    { weight: 1, arbitrary: fc.tuple(pick(names), fc.constantFrom("", ...attributes)) },
    { weight: 4, arbitrary: pick("<s>1</s> <s>2<s>x</s></s> <!--c--> -3.5 x close") },
  );
  return fc.array(move, { maxLength: 70, size: "max" }).map((moves) => {
    const open = [];
    let count = 0;
    const close = () => (open.length > 0 ? `</${open.pop()}>` : "");
    const write = (next) => {
      if (typeof next === "string") return next === "close" ? close() : next;
      open.push(next[0]);
      return `<${next[0]} ${next[1]}>`;
    };
    const markup = moves.map(write).join("") + [...open].map(close).join("");
    return markup.replace(/<[\w:]+/g, (tag) => `${tag} id="e${count++}"`);
  });
}

function expressions(names) {
  const axis = fc.constantFrom("", "@", ...AXES.filter((name) => name !== "namespace").map((name) => `${name}::`));
  return fc.letrec((tie) => {
    const deeper = (...options) => fc.oneof({ maxDepth: 2, depthIdentifier: "expression" }, ...options);
    return {
      predicate: deeper(
        pick(
          "[1] [2] [last()] [last()-1] [last()<=position()] [2>position()] [position()<3] [position()>1] [@k] [not(@k)] [.=1] [$n] [*]",
        ),
        joined("[", tie("value"), "]"),
      ),
      predicates: fc.array(tie("predicate"), { maxLength: 2, size: "max" }).map((all) => all.join("")),
      step: fc.oneof(
        { weight: 1, arbitrary: pick(". .. @k @* * text()") },
        {
          weight: 3,
          arbitrary: joined(
            axis,
            pick(`${names} s * * node() node() text() comment()`),
            fc.oneof(fc.constant(""), tie("predicates")),
          ),
        },
      ),
      path: joined(
        pick("// .// //*/ //q/ //@k/ ./ ./"),
        fc.oneof(tie("step"), joined(tie("step"), pick("/ //"), tie("step"))),
      ),
      nodes: deeper(
        tie("path"),
        joined(tie("path"), "|", tie("path")),
        joined("(", tie("nodes"), ")", tie("predicates"), fc.oneof(fc.constant(""), joined("/", tie("step")))),
      ),
      // The oracle is wrong about `false() < //a`.
      ordered: fc.oneof(tie("nodes"), joined(pick("number string"), "(", tie("value"), ")")),
      value: deeper(
        pick(". @k 1 2.5 'x' '' '1' 'e1' true() position() last() name() $n ../* string-length()"),
        tie("nodes"),
        joined("(", tie("value"), " ", pick("= != and or + - * div mod"), " ", tie("value"), ")"),
        joined("(", tie("ordered"), pick("< <= > >="), tie("ordered"), ")"),
        joined(pick("count sum name namespace-uri"), "(", tie("nodes"), ")"),
        joined("local-name((", tie("nodes"), ")[name()])"),
        joined(pick("- string number boolean not round floor ceiling normalize-space lang"), "(", tie("value"), ")"),
        joined(
          pick("concat contains starts-with substring substring-before substring-after"),
          "(",
          tie("value"),
          ",",
          tie("value"),
          ")",
        ),
      ),
    };
  });
}

const options = { namespaces: { n: "urn:1" }, variables: { n: 2 } };

/** The root element in xmldom, whose namespace declarations the xpath package would take for attributes. */
function rootOf(markup) {
  const root = new DOMParser().parseFromString(markup, "text/xml").documentElement;
  root.removeAttribute("xmlns:n");
  return root;
}

function compare(type, names, attributes, declarations) {
  const { nodes, value } = expressions(names);
  const property = fc.property(documents(names, attributes), nodes, value, (content, path, scalar) => {
    const markup = `<html id="h"${declarations}><body id="b">${content}</body></html>`;
    const query = (expression) =>
      select({ body: markup, headers: { "content-type": type } }).xpath(expression, options);
    const label = (match) => match.attr("id") ?? (match.xpath("..").length === 0 ? "document" : match.text());
    const all = query(path);
    const context = { node: rootOf(markup), ...options };
    const expected = oracle.parse(path).select(context);
    expect([...all].map(label)).toEqual(
      expected.map((node) => node.getAttribute?.("id") ?? node.nodeValue ?? "document"),
    );
    // A search that stops early, on a page that is still unread.
    expect(query(path).get()).toBe([...all][0]?.get());
    expect(query(`string(${scalar})`).get()).toBe(oracle.parse(scalar).evaluateString(context));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
}

test("on HTML, random expressions give what the xpath package gives", () => {
  compare("text/html", "q q em", ['k="1"', 'k="x" j="2"'], "");
});

test("on XML with namespaces, too", () => {
  compare("text/xml", "q n:q n:em", ['k="1"', 'n:k="2"', 'xml:lang="x-y"'], ' xmlns:n="urn:1"');
});

test.each(AXES.filter((axis) => /^(ancestor|child|descendant|following|preceding)/.test(axis)))(
  "on a page long enough to be indexed, %s gives each node what a lone query gives it",
  (axis) => {
    const branch = (n) => `<q id="${n}">${n % 3 ? "<s>x</s>" : `<q id="${n}a"><s></s></q>`}`;
    const ids = Array.from({ length: 60 }, (_, n) => n);
    const nested = ids.map(branch).join("") + ids.map((n) => `<q id="${n}b"></q></q>`).join("");
    const page = select({ body: `${nested}${ids.map((n) => `${branch(n + 100)}</q>`).join("")}` });
    const ends = ["[last()]", "[last() - 2]", "[last() div 2]"].map((end) => `${axis}::q${end}/@id`);
    const expression = `concat(count(${axis}::q), ' ', count(../q), ' ', ${axis}::q/@id, ' ', ${ends.join(", ' ', ")})`;
    const nodes = page.xpath("//* | //text() | //@id");
    // Each value of an unused variable makes a query of its own, which never walks far enough to build an index.
    const alone = nodes.map((node, n) => node.xpath(expression, { variables: { n } }).get());
    expect(nodes.xpath(expression).getAll()).toEqual(alone);
  },
);
