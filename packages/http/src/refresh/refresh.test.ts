import { crawlWith } from "../../../../test/engine.ts";
import { pathsOf, serve } from "../../../../test/support.ts";

const meta = (content) => `<meta http-equiv="refresh" content="${content}">`;
const latin1 = (text) => Buffer.from(text, "latin1");
const typed = (type, body) => ({ headers: { "content-type": type }, body });
const GO = meta("0;url=/to");

async function endOf(reply, options) {
  const site = await serve({ "/": reply, "*": "" });
  return pathsOf((await crawlWith(site.origin, options)).items).join();
}

test.each([
  [`<META HTTP-EQUIV="Refresh" CONTENT="0; URL='/to?a&amp;b'">`, "/to?a&b"],
  ['<meta content="2;/to" http-equiv=refresh>', "/to"],
  [meta(" .5 , Url = /to "), "/to"],
  [meta("1.9 /to"), "/to"],
  [meta("0;url='/to"), "/to"],
  [meta("0;url='/to'junk"), "/to"],
  [meta("0;url=/it's"), "/it's"],
  [meta("0;url=&quot;/to&quot;"), "/to"],
  [meta("0;url=caf&eacute;?a&copy=1&#38;b"), "/caf%C3%A9?a&copy=1&b"],
  [meta("0;urls"), "/urls"],
  [`<base target=_top><base href="/en/"><base href="/de/">${meta("0;to")}`, "/en/to"],
  [`${meta("0;to")}<base href="/en/">`, "/to"],
  [`${meta("soon;url=/no")}${GO}${meta("0;url=/no")}`, "/to"],
  [`${meta("900")}${GO}`, "/"],
  [meta("900;url=/to"), "/"],
  [meta("-1;url=/to"), "/"],
  [meta("0url=/to"), "/"],
  [meta("0;url=/#top"), "/"],
  [meta("0;url=javascript:go()"), "/"],
  [`<noscript>${GO}</noscript><template>${GO}</template>`, "/"],
  [`<!-- ${GO} --><script>'${GO}'</script><textarea>${GO}</textarea>`, "/"],
])("%s ends on %s", async (markup, path) => {
  expect(await endOf(markup)).toBe(path);
});

test.each([
  ["late in a long head", `<head>${"<link rel=a><style>a{}</style>".repeat(9000)}${GO}`, "/to"],
  ["late, in capitals", `${" ".repeat(9000)}<META HTTP-EQUIV = REFRESH CONTENT=0;/to>`, "/to"],
  ["late, in mixed case", `${"q".repeat(9000)}<meta hTTp-eQuIv=reFresh content=0;/to>`, "/to"],
  ["in an unknown charset", typed("text/html; charset=none", meta("0;/é")), "/%C3%A9"],
  ["in a charset that browsers do not read", typed("text/html; charset=iso-2022-kr", GO), "/"],
  ["under endless nesting", `${"<b>".repeat(3e6)}${GO}`, "/"],
  ["in UTF-8", meta("0;/é?é"), "/%C3%A9?%C3%A9"],
  ["in the header's charset", typed("text/html; charset=latin1", latin1(meta("0;/\x80?\xe9"))), "/%E2%82%AC?%E9"],
  ["in the page's charset", typed("text/html", latin1(`<meta charset=koi8-r>${meta("0;/\xc1?\xc1")}`)), "/%D0%B0?%C1"],
  ["in UTF-16", Buffer.from(`\ufeff${meta("0;/é?é")}`, "utf16le"), "/%C3%A9?%C3%A9"],
  ["in plain text", typed("text/plain", GO), "/"],
  ["in a header", { headers: { refresh: "0; url=/header" }, body: GO }, "/header"],
])("a refresh %s", async (_, reply, path) => {
  expect(await endOf(reply)).toBe(path);
});

test("metaRefresh can be turned off", async () => {
  expect(await endOf(GO, { metaRefresh: false })).toBe("/");
});
