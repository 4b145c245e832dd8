import { parseXml, select } from "../index.ts";

const feed = {
  headers: { "Content-Type": "application/atom+xml" },
  body: `<feed xmlns="urn:a" xmlns:m="urn:m" xml:lang="en"><Entry><title><![CDATA[a<b]]>c</title><m:title m:k="v">M</m:title></Entry></feed>`,
};

test("XML keeps its letter case and its namespaces", () => {
  const document = select(feed);
  expect([document.css("Entry").length, document.css("entry").length]).toEqual([1, 0]);
  expect(document.css("title::text").getAll()).toEqual(["a<bc"]);
  expect(document.xpath("//title").length).toBe(0);
  expect(document.xpath("//m:title[lang('en')]/@m:k").get()).toBe("v");
  expect(document.xpath("//@*").getAll()).toEqual(["en", "v"]);
  expect(document.xpath("namespace::m").get()).toBe("urn:m");
  expect(document.css("m|title").get()).toBe('<m:title xmlns="urn:a" xmlns:m="urn:m" m:k="v">M</m:title>');
});

test("namespaces can be passed or ignored", () => {
  const namespaces = { a: "urn:a", other: "urn:m" };
  expect(select(feed, { namespaces }).css("a|Entry other|title").text()).toBe("M");
  expect(select(feed).xpath("//a:title", { namespaces }).text()).toBe("a<bc");
  expect(select(feed, { ignoreNamespaces: true }).xpath("//title/text()").getAll()).toEqual(["a<bc", "M"]);
});

test("parseXml gives a namespace-aware document, or says what is broken", () => {
  expect(parseXml(feed).getElementsByTagNameNS("urn:m", "title")[0].textContent).toBe("M");
  expect(() => parseXml({ url: "feed.xml", body: "<a><b></a>" })).toThrow(/^feed.xml is not well-formed XML \(.+\)/);
});
