import { cssReferences, referencesOf, rewriteCss, rewriteHtml } from "../references.ts";

const listed = (references) => references.map(({ kind, value }) => `${kind} ${value}`).join();

test.each([
  ['<a href="a"></a><area href="b"><iframe src="c"></iframe><frame src="d">', "link a,link b,frame c,frame d"],
  ['<img src="a" srcset="b 1x,c,d 2x , e, f 100w">', "image a,image b,image c,d,image e,image f"],
  ['<video src="a" poster="b"><source src="c"><track src="d"></video>', "media a,image b,media c,media d"],
  ['<picture><source srcset="a"></picture><input type="IMAGE" src="b">', "image a,image b"],
  ['<object data="a"></object><embed src="b"><script src="c"></script>', "media a,media b,script c"],
  ['<link rel="Alternate Stylesheet" href="a"><link rel="shortcut icon" href="b">', "stylesheet a,image b"],
  ['<link rel="preload" as="image" href="a" imagesrcset="b 1x, c 2x">', "asset a,image b,image c"],
  ['<link rel="canonical" href="a"><link rel="alternate" hreflang="de" href="b">', "canonical a,hreflang b"],
  ['<style>p { background: url(a) }</style><p style="background: url(&quot;b&quot;)">', "asset a,asset b"],
  ['<svg><use href="a#icon"/><use href="#local"/></svg>', "image a#icon"],
  ['<meta property="og:image" content="a"><meta name="Twitter:Image" content="b">', "preview a,preview b"],
  ['<meta property="og:image:width" content="600"><meta property="og:title" content="a">', ""],
  ['<form action="a"></form><form method="GET" action="b"></form><form method="Post" action="c">', "form a,form b"],
  ['<body background="a"><table background="b"><tr><td background="c">', "image a,image b,image c"],
  ['<link rel="preconnect" href="a"><link rel="pingback" href="b"><form action=""></form><img src=" ">', ""],
  ['<template><a href="{{url}}"></a></template><!-- <img src="a"> --><script>"<img src=b>"</script>', ""],
  ['<textarea><a href="a"></textarea><blockquote cite="Mark Twain">', ""],
])("the references of %s", (body, expected) => {
  expect(listed(referencesOf({ body }))).toBe(expected);
});

test.each([
  [
    "@import \"a\"; @import url(b) screen; @import 'c' supports(background: url(no));",
    "stylesheet a,stylesheet b,stylesheet c",
  ],
  ["p { background: URL( 'a b' ), url(c\\).png), url(\\64 ) }", "asset a b,asset c).png,asset d"],
  [
    'p { background: image-set("a" 1x, url("b") 2x, "c" type("image/avif")); content: "no" }',
    "asset a,asset b,asset c",
  ],
  ['/* url(a) */ p::after { content: "url(b)"; fill: url(#c); mask: url() } @namespace url(d);', ""],
  ["@media print { @font-face { src: url(a) format('woff') } }", "asset a"],
  [String.raw`.bg-\[url\(\'no\'\)\]{background:url(a)}.content-\[\'\]{top:0}p{mask:url(b)}`, "asset a,asset b"],
])("the references of the stylesheet %s", (css, expected) => {
  expect(listed(cssReferences(css))).toBe(expected);
});

test("a stylesheet that never closes anything is read in linear time", () => {
  for (const piece of ["url(", "url( ", '"\\', "/*", "@a ", "url(\\a", "image-set("])
    expect(cssReferences(`${piece.repeat(50_000)}url(`)).toEqual([]);
});

const marked = (value, kind) => `${kind}/${value}`;

test.each([
  ["<A\r\nHREF = a class=b>\r\n<img src='c'>", "<A\r\nHREF = link/a class=b>\r\n<img src='image/c'>"],
  ['<img srcset="a 1x,\n b,c 2x">', '<img srcset="image/a 1x,\n image/b,c 2x">'],
  ['<a href="?a=1&amp;b=2&c" title="&lt;">', '<a href="link/?a=1&amp;b=2&amp;c" title="&lt;">'],
  ['<p style="a:&#39;&#39;;b:url(&quot;c&quot;)">', '<p style="a:&#39;&#39;;b:url(&quot;asset/c&quot;)">'],
  ["<style>@import 'a';p{b:url( c\\) )}</style>", "<style>@import 'stylesheet/a';p{b:url( asset/c\\) )}</style>"],
  ['<base href="a"><form method=post action=b>', '<base href="base/a"><form method=post action=other/b>'],
  ['<meta http-equiv=Refresh content="5; URL=a">', '<meta http-equiv=Refresh content="5; URL=link/a">'],
  ['<script integrity="x" src="a" crossorigin></script>', '<script  src="script/a" ></script>'],
  ['<a href="é \'">', '<a href="link/%C3%A9%20&#39;">'],
  ["<a href>", "<a href>"],
  ["<template><a href=a></template><!--<a href=a>-->", "<template><a href=a></template><!--<a href=a>-->"],
])("rewriting %j changes its addresses alone", (body, expected) => {
  expect(rewriteHtml({ body }, marked).toString()).toBe(expected);
});

test.each([
  ["utf-8", "\xef\xbb\xbf\xff\xe2\x82 \xf0\x9f\x98\x80", "\xc3\xa9"],
  ["windows-1252", "\x80\x81", "\xe9"],
  ["shift_jis", "\x95\x5c", "\x95\x5c"],
  ["iso-2022-jp", '\x1b$B$"<!\x1b(B', '\x1b$B$"\x1b(B'],
])("a page in %s keeps its bytes", (charset, text, name) => {
  const page = (a, b) => `${text}<a href="${a}">${text}</a><style>p{content:"${text}";top:url(${b})}</style>${text}`;
  const body = Buffer.from(page(name, name), "latin1");
  expect(rewriteHtml({ body, charset }, (_, kind) => kind).toString("latin1")).toBe(page("link", "asset"));
});

test("a stylesheet in UTF-16 keeps its bytes", () => {
  const sheet = (name) => Buffer.from(`\ufeff/* 😀 */p{top:url(${name})}`, "utf16le");
  expect(rewriteCss({ body: sheet("é") }, () => "new")).toEqual(sheet("new"));
  expect(rewriteCss({ body: sheet("é").swap16() }, () => "new")).toEqual(sheet("new").swap16());
});
