import { useChromium } from "../../../../test/chromium.ts";
import { describeWith } from "../../../../test/programs.ts";
import { select } from "../index.ts";

const body = `<!doctype html><DIV ID=a dataName=x><p>b</p></DIV><svg viewBox="0 0 2 1"><linearGradient gradientUnits="u"/>
<foreignObject><div id=c>d</div></foreignObject></svg>`;
const EXPRESSIONS = [
  "//DIV/@ID",
  "//Div[@DATANAME]/child::P",
  "/HTML/BODY/*[self::DIV]/@id",
  "//*/@viewBox",
  "//*[@gradientUnits='u']/attribute::gradientUnits",
  "//*[local-name()='foreignObject']/DIV",
  "//*[name()='linearGradient']/@*",
  "//@*[name()='viewBox']",
];

describeWith("chromium")("with the browser's parser, names match as in Chromium", () => {
  const chromium = useChromium();

  test.each(EXPRESSIONS)("%s", async (expression) => {
    await chromium.tab.setContent(body);
    const expected = await chromium.tab.evaluate((expression) => {
      const found = document.evaluate(expression, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index).textContent);
    }, expression);
    const matches = select({ body }, { parser: "browser" }).xpath(expression);
    expect(expected).not.toHaveLength(0);
    expect(matches.map((match) => match.text())).toEqual([...expected]);
  });
});

test("with the source's parser, names are in lower case, as in Scrapy", () => {
  expect(["//DIV", "//@viewBox", "//@viewbox"].map((path) => select({ body }).xpath(path).length)).toEqual([0, 0, 1]);
});
