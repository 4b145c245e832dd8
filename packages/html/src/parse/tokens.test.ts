import { decodeHTML, decodeXML } from "entities/decode";
import fc from "fast-check";
import { QuoteType, Tokenizer as Reference } from "htmlparser2";
import { FLAGS } from "./nesting.ts";
import { scanAttributes } from "./tags.ts";
import { Tag, Tokenizer } from "./tokens.ts";
import { markupOf } from "./tree.ts";

function addText(tokens, text) {
  if (tokens.at(-1)?.[0] === "text") tokens.at(-1)[1] += text;
  else if (text) tokens.push(["text", text]);
}

function tokensOf(body, xml) {
  const markup = markupOf({ body, headers: { "content-type": "text/html; charset=utf-8" } });
  const tokens = [];
  const tokenizer = new Tokenizer(markup, xml, {
    tag: (name) => new Tag(name, xml),
    startTag({ name }, start, _, selfClosing) {
      const attributes = {};
      scanAttributes(markup, start, xml, attributes);
      tokens.push(["start", name, attributes, selfClosing]);
    },
    endTag: ({ name }) => tokens.push(["end", name]),
    content(type, start, end) {
      const text = markup.slice(start, end);
      if (type === "comment") tokens.push([type, text]);
      else addText(tokens, type === "text" ? (xml ? decodeXML : decodeHTML)(text) : text);
    },
  });
  while (tokenizer.step());
  return tokens;
}

function referenceTokensOf(input, xml) {
  const tokens = [];
  const nameAt = (start, end) => (xml ? input.slice(start, end) : input.slice(start, end).toLowerCase());
  let [tag, attributes, name, value] = ["", {}, "", ""];
  const tokenizer = new Reference(
    { xmlMode: xml, recognizeSelfClosing: true },
    {
      onopentagname: (start, end) => ([tag, attributes] = [nameAt(start, end), {}]),
      onattribname: (start, end) => ([name, value] = [nameAt(start, end), ""]),
      onattribdata: (start, end) => (value += input.slice(start, end)),
      onattribentity: (code) => (value += String.fromCodePoint(code)),
      onattribend: (quote) => (attributes[name] ??= quote === QuoteType.NoValue && FLAGS.has(name) ? name : value),
      onopentagend: () => tokens.push(["start", tag, attributes, false]),
      onselfclosingtag: () => tokens.push(["start", tag, attributes, true]),
      onclosetag: (start, end) => tokens.push(["end", nameAt(start, end)]),
      ontext: (start, end) => addText(tokens, input.slice(start, end)),
      ontextentity: (code) => addText(tokens, String.fromCodePoint(code)),
      oncomment: (start, end, offset) => tokens.push(["comment", input.slice(start, end - offset)]),
      oncdata(start, end, offset) {
        const content = input.slice(start, end - offset);
        if (xml) addText(tokens, content);
        else tokens.push(["comment", `[CDATA[${content}]]`]);
      },
      ondeclaration() {},
      onprocessinginstruction() {},
      onend() {},
    },
  );
  tokenizer.write(input);
  tokenizer.end();
  return tokens;
}

const PIECES = [
  ...'< > </ /> / <a <B <p> </p> </A x checked = =" \' " & &amp; &amp &not &#x41 ; é 東 <É - ] ! ?'.split(" "),
  ..."<!-- --> --!> <![CDATA[ ]]> <!DOCTYPE <!x <? ?> <script> </SCRIPT <title> </title> <xmp <plaintext>".split(" "),
  ...[" ", " ", "\n", " a=b", ' c="d"'],
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));

test("damaged markup gives the tokens that htmlparser2 gives", () => {
  const property = fc.property(soup, fc.boolean(), (damaged, xml) => {
    // htmlparser2 makes stray text of a tag that is cut short, and misses a reference after a "<" in a title.
    const input = `x${damaged} "'>"'>?>.`;
    fc.pre(!/<title>.*<\/?&/s.test(input));
    expect(tokensOf(input, xml)).toEqual(referenceTokensOf(input, xml));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("UTF-8, however damaged, gives the tokens that its text gives", () => {
  const odd = fc.constantFrom(
    [0],
    [13],
    [13, 10],
    [11],
    [0xa0],
    [0xc2, 0xa0],
    [0xc3],
    [0xe6, 0x9d],
    [0xef, 0xbb, 0xbf],
  );
  const piece = fc.constantFrom(...PIECES).map((text) => [...Buffer.from(text)]);
  const bodies = fc.array(fc.oneof(piece, piece, odd), { maxLength: 30, size: "max" });
  const property = fc.property(bodies, fc.boolean(), (parts, xml) => {
    const bytes = Uint8Array.from([0, ...parts.flat()]).subarray(1);
    expect(tokensOf(bytes, xml)).toEqual(tokensOf(Buffer.from(bytes).toString(), xml));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(["<b", "<b c", '<b c="d', "<b /", "</b", "</b c"])(
  "a tag that is cut short, as %s is, is left out",
  (end) => {
    expect(tokensOf(`a${end}`, false)).toEqual([["text", "a"]]);
  },
);
