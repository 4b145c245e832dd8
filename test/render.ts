import { browser } from "@crawl/browser";
import { crawlWith } from "./engine.ts";

export const parse = ({ url, body, headers }) => ({ url, headers, text: Buffer.from(body).toString() });

/** Handlers that follow the next of the steps from each page. */
export const following = (...steps) => ({
  parse(page) {
    page.follow(steps.shift());
    return parse(page);
  },
});

/** Crawls with every page rendered. */
export const render = (urls, options, { plugins = [], ...http } = {}) =>
  crawlWith(urls, { handlers: { parse }, plugins: [browser({ all: true, ...options }), ...plugins], ...http });

/** A page whose script can `show` a text, which `shown` finds again. */
export const running = (code) =>
  `<!doctype html><body><script>const show = (text) => document.body.append("[" + text + "]"); ${code}</script>`;

export const shown = ({ text }) =>
  Array.from(
    text
      .split("</script>")
      .at(-1)
      .matchAll(/\[(.*?)\]/g),
    (match) => match[1],
  );

export const typed = (type, body, headers) => ({ headers: { "content-type": type, ...headers }, body });
