import { isShell } from "./shell.ts";

const script = '<script src="/app.js"></script>';
const menu = `<nav>${"<a href=/>A section of the site</a>".repeat(40)}</nav>`;

test.each([
  [true, `<!doctype html><title>Shop</title><noscript>Enable JavaScript</noscript><div id=x></div>${script}`],
  [true, `\uFEFF${menu}<MAIN>Loading…</MAIN><!-- <p>old</p> --><FOOTER>© Shop</FOOTER>${script}`],
  [true, `<a href="#main">Skip to content</a><div class="a" id="root"> </div>${script}`],
  [true, `<h1>Shop</h1><app-root></app-root>${script}`],
  [false, '<div id="root"></div>'],
  [false, '<div id="root"></div><script type="application/ld+json">{}</script>'],
  [false, "<script>window.state = { price: 1 }</script>"],
  [false, `<h1>Thanks</h1>${script}`],
  [false, `${menu}<div id="root"><p>Written by the server</p></div>${script}`],
  [false, `<p>${"Text ".repeat(60)}</p><div id="app"></div>${script}`],
])("%s for %s", (expected, markup) => {
  expect(isShell({ body: Buffer.from(markup), headers: { "content-type": "text/html" } })).toBe(expected);
});

test("maxText allows some text, and only HTML is a shell", () => {
  expect([5, 6].map((maxText) => isShell({ body: `<h1>Thanks</h1>${script}` }, { maxText }))).toEqual([false, true]);
  expect(isShell({ body: script, headers: { "content-type": "text/plain" } })).toBe(false);
});

test.each(["<nav>", "<script ", "<div id=a ", "<!--", "<"])("a megabyte of %s is read in one pass", (piece) => {
  expect(isShell({ body: `<p>x${piece.repeat(2 ** 20 / piece.length)}` })).toBe(false);
});
