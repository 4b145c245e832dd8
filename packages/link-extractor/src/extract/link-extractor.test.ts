import fc from "fast-check";
import { IGNORED_EXTENSIONS, LinkExtractor } from "../index.ts";

const url = "http://shop.test/a/b";
const urls = (body, options) =>
  new LinkExtractor(options).extract({ url, body }).map((link) => link.url.replace("http://shop.test", ""));

const PAGE = `<nav><a href="/one">One</a><a href="/one">Again</a></nav><p><a href="//eu.other.test:81/two">Two</a>
<a href="/f.TAR.GZ;s=1">File</a><a href="mailto:a@shop.test">Mail</a><a href="file:///a">Local</a><img src="/i">`;
const TWO = "http://eu.other.test:81/two";

test.each([
  [{}, ["/one", TWO]],
  [{ allow: [/ONE/i, "two"], deny: "two" }, ["/one"]],
  [{ allow: /o/gy, deny: [] }, ["/one", TWO]],
  [{ allowDomains: "Other.test" }, [TWO]],
  [{ allowDomains: ["other.test:80", "her.test"] }, []],
  [{ denyDomains: new Set(["other.test:81"]) }, ["/one"]],
  [{ denyExtensions: ".gz" }, ["/one", TWO]],
  [{ denyExtensions: [], allow: "/f" }, ["/f.TAR.GZ;s=1"]],
  [{ restrictCss: "nav, nav a", unique: false }, ["/one", "/one"]],
  [{ restrictXpaths: "//p/a" }, [TWO]],
  [{ restrictText: "^Again$" }, ["/one"]],
  [{ tags: "IMG", attrs: "SRC" }, ["/i"]],
  [{ tags: "*", attrs: "*", denyTags: "a" }, ["/i"]],
  [{ tags: "*", attrs: "*", denyAttrs: "href" }, ["/i"]],
  [{ processValue: (value) => (value === "/one" ? "uno" : null) }, ["/a/uno"]],
])("options %p", (options, expected) => expect(urls(PAGE, options)).toEqual(expected));

test.each([
  ['<a href="x"></a><base target=_top><base href="/s/"><base href="/t/">', "/s/x"],
  ['<base href="javascript:0"><a href="x">', "/a/x"],
  ['<script>"<a href=/no>"</script><!--<a href=/no>--><A HREF=/yes href=/no>', "/yes"],
  ['<a href="http://[bad"></a><a href=" \\x\ny ">', "/xy"],
  ['<a href="//bücher.test">', "http://xn--bcher-kva.test/"],
  ['<a href="?a&copy=1&amp;b">', "/a/b?a&copy=1&b"],
  [Buffer.from('<meta charset=shift_jis><a href="/\x82\xA0?\x82\xA0 #f">', "latin1"), "/%E3%81%82?%82%A0%20#f"],
  [Buffer.from('<meta charset=latin1><a href="/?q=\xE9 \n">', "latin1"), "/?q=%E9"],
])("%s resolves as in a browser, with or without a tree", (body, expected) => {
  expect([urls(body), urls(body, { restrictCss: "html" })]).toEqual([[expected], [expected]]);
});

test("a link has its text, fragment and nofollow flag", () => {
  const body = '<a href="#f" rel="ugc,NoFollow">a <b>&amp; b<a href="/c" rel="nofollowing">c';
  expect(new LinkExtractor().extract({ url, body })).toEqual([
    { url: `${url}#f`, text: "a & b", fragment: "f", nofollow: true },
    { url: "http://shop.test/c", text: "c", fragment: "", nofollow: false },
  ]);
});

test("an anchor left open ends at the next, however many there are", () => {
  const source = { url, body: '<a href="/x">t<div>'.repeat(40_000) };
  for (const restrictCss of [[], "div, a"]) {
    const links = new LinkExtractor({ restrictCss, unique: false }).extract(source);
    expect(links.filter(({ text }) => text === "t")).toHaveLength(40_000);
  }
});

test("canonicalize gives equal URLs one spelling", () => {
  const body = '<a href="/%7e%c3%a9?z&b=a/b c&a=%e9#f"></a><a href="/~é?a=%E9&z=&b=a%2Fb+c">';
  expect(urls(body, { canonicalize: true })).toEqual(["/~%C3%A9?a=%E9&b=a%2Fb+c&z="]);
});

test("strip decides what processValue gets", () => {
  const processValue = (value) => `/${value.length}`;
  expect([true, false].flatMap((strip) => urls('<a href=" x ">', { strip, processValue }))).toEqual(["/1", "/3"]);
});

test("matches judges a URL alone", () => {
  const extractor = new LinkExtractor({ allow: /\/a/g });
  const tried = [url, url, `${url}.pdf`, "http://shop.test/", "/a"];
  expect(tried.map((one) => extractor.matches(one))).toEqual([true, true, false, false, false]);
  expect(new LinkExtractor({ restrictCss: "nav" }).matches(url)).toBe(false);
  expect(new Set(IGNORED_EXTENSIONS).size).toBe(91);
});

test.each([
  [{ allow_domains: "a" }, 'no option "allow_domains"'],
  [{ deny: "(" }, "deny has a bad pattern"],
  [{ allow: 1 }, "allow takes strings or RegExps, not 1"],
  [{ unique: "no" }, "unique takes a boolean"],
  [{ allowDomains: "https://shop.test/" }, 'not "https://shop.test/"'],
  [{ restrictCss: "a:nope" }, '"a:nope"'],
  [{ restrictXpaths: "//a[" }, '"//a["'],
  [/a/, "an object of options"],
])("%p is refused", (options, message) => expect(() => new LinkExtractor(options)).toThrow(message));

test("a page needs an absolute URL", () => {
  expect(() => new LinkExtractor().extract({ url: "page.html", body: "" })).toThrow("absolute URL");
});

test("any bytes give only absolute URLs", () => {
  const extractor = new LinkExtractor({ tags: "*", attrs: "*", canonicalize: true });
  const charsets = fc.constantFrom("utf-8", "latin1", "gbk", "iso-2022-jp", "utf-16", "x-user-defined", "iso-2022-kr");
  const starts = fc.constantFrom("", '<a href="', '<a href="?', '<a href="//', '<base href="');
  const property = fc.property(starts, fc.uint8Array({ size: "medium" }), charsets, (start, bytes, charset) => {
    const body = Buffer.concat([Buffer.from(start), bytes, Buffer.from('"><a href=x>')]);
    const links = extractor.extract({ url, body, headers: { "content-type": `text/html; charset=${charset}` } });
    expect(links.filter((link) => !URL.canParse(link.url))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
