import { cssReferences } from "./css.ts";
import { readPage } from "./page.ts";

const read = (body) => readPage({ url: "http://site.test/", body });
const referencesIn = (body) => read(body).references.map(({ kind, value }) => `${kind} ${value}`);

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
  ['<link rel="preconnect" href="a"><link rel="pingback" href="b"><form action="c"></form><img src=" ">', ""],
  ['<template><a href="{{url}}"></a></template><!-- <img src="a"> --><script>"<img src=b>"</script>', ""],
  ['<textarea><a href="a"></textarea><blockquote cite="Mark Twain">', ""],
])("the references of %s", (body, expected) => {
  expect(referencesIn(body).join()).toBe(expected);
});

test.each([
  [
    "@import \"a\"; @import url(b) screen; @import 'c' supports(background: url(no));",
    "stylesheet a,stylesheet b,stylesheet c",
  ],
  ["p { background: URL( 'a b' ), url(c\\).png), url(\\64 ) }", "asset a b,asset c).png,asset d"],
  ['p { background: image-set("a" 1x, url(b) 2x, "c" type("image/avif")); content: "no" }', "asset a,asset b,asset c"],
  ['/* url(a) */ p::after { content: "url(b)"; fill: url(#c); mask: url() } @namespace url(d);', ""],
  ["@media print { @font-face { src: url(a) format('woff') } }", "asset a"],
])("the references of the stylesheet %s", (css, expected) => {
  expect(Array.from(cssReferences(css), ({ kind, value }) => `${kind} ${value}`).join()).toBe(expected);
});

test("a stylesheet that never closes anything is read in linear time", () => {
  for (const piece of ["url(", "url( ", '"\\', "/*", "@a ", "url(\\a", "image-set("])
    expect([...cssReferences(piece.repeat(200_000))]).toEqual([]);
  expect([
    ...cssReferences(`url(${" ".repeat(500_000)}`),
    ...cssReferences(`url(${"\\aaaa".repeat(100_000)}"`),
  ]).toEqual([]);
});

test("a page's facts leave out an icon's title and decorative images", () => {
  const { markup, references } = read(
    '<svg><title>Icon</title></svg><title> The\n title </title><h1>A <b>b</b></h1><h1></h1><a href="x"><img src="i" alt="Logo"></a><img src="j"><img src="k" role="presentation">',
  );
  expect(markup).toMatchObject({ title: "The title", heading: "A b", h1s: 2, noAlt: [1, "j"] });
  expect(references[0].text.trim()).toBe("Logo");
});
