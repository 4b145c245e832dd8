import { select } from "@crawl/html";
import { describeWith } from "../../../../test/programs.ts";
import { render } from "../../../../test/render.ts";
import { serve, times } from "../../../../test/support.ts";

/** Renders the pages in one browser, and gives the text of each one's rows. */
async function rowsOf(pages, steps) {
  const site = await serve({ ...pages, "/api": "{}" });
  const urls = Object.keys(pages).map((path) => site.origin + path);
  const { items, warnings, failures } = await render(urls, { ...steps, timeoutMs: 100_000, settleMs: 1500 });
  expect([warnings, failures]).toEqual([[], []]);
  const rows = ({ text }) =>
    select({ body: text })
      .css(".row")
      .map((row) => row.text());
  return Object.fromEntries(items.map((item) => [new URL(item.url).pathname, rows(item)]));
}

const label = (n) => (n >= 10 && n < 30 ? "Alike" : `Row ${n}`);
const labels = times(60, label);

/** A box of 60 rows, of which `draw(numbers)` shows the six in view. */
const virtual = (draw, onScroll = "show()") => `<!doctype html><div id="box" style="height: 200px; overflow: auto">
  <div id="list" style="position: relative; height: 3000px"></div></div><script>const label = ${label};
  const row = (n, text = label(n)) => '<p class="row" style="position: absolute; margin: 0; height: 50px; top: ' + n * 50 + 'px">' + text + "</p>";
  let timer; const have = new Set();
  function show() { const numbers = [0, 1, 2, 3, 4, 5].map((n) => n + Math.floor(box.scrollTop / 50)).filter((n) => n < 60); ${draw} }
  box.onscroll = () => { ${onScroll} }; show()</script>`;
const redraw = 'list.innerHTML = numbers.map((n) => row(n)).join("")';

/** A list with a button that calls `turn(page)`, up to the third page. */
const paged = (turn) => `<main id="app"><ul id="list"></ul></main><p>Page <b id="at"></b> of <b>3</b></p>
  <button id="more">Next</button><script>let page = 0; const pages = [["a", "x"], ["x", "x"], ["x", "b"]];
  const items = (texts) => texts.map((text) => '<li class="row">' + text + "</li>").join("");
  list.innerHTML = items(pages[0]); at.textContent = 1;
  more.onclick = async () => { at.textContent = ++page + 1; more.disabled = page === 2; ${turn} }</script>`;

describeWith("chromium")("rows that a page takes away", () => {
  test("are kept once each and in order when it scrolls", async () => {
    const rows = await rowsOf(
      {
        "/redrawn": virtual(redraw),
        "/late": virtual(redraw, "clearTimeout(timer); timer = setTimeout(show, 50)"),
        "/recycled": virtual(`if (!list.firstChild) ${redraw};
          for (const n of numbers) { const p = list.children[n % 6]; p.style.top = n * 50 + "px"; p.firstChild.data = label(n) }`),
        "/fetched": virtual(`const batch = Math.floor(numbers.at(-1) / 20);
          if (!have.has(batch)) fetch("/api").then(() => { have.add(batch); show() });
          list.innerHTML = numbers.map((n) => row(n, have.has(Math.floor(n / 20)) ? label(n) : "Not here yet")).join("")`),
        "/pruned": `<!doctype html><div id="list"></div><script>const label = ${label}; let n = 0;
          (onscroll = () => { if (n === 60 || scrollY + innerHeight < list.offsetHeight - 50) return;
            for (const end = n + 20; n < end; ) list.insertAdjacentHTML("beforeend", '<p class="row" style="height: 50px">' + label(n++));
            while (list.children.length > 30) list.firstChild.remove() })()</script>`,
        "/ticker": `<!doctype html><ul id="list" style="height: 2000px"></ul><script>let ticks = 0; (onscroll = () => {
          ticks = Math.min(2, ticks + 1); list.innerHTML = [..."abc"].map((name) => '<li class="row"><b>' + name + "</b>" + ticks).join("") })()</script>`,
      },
      { scroll: true },
    );
    const { "/ticker": ticker, ...lists } = rows;
    expect(lists).toEqual(Object.fromEntries(Object.keys(lists).map((path) => [path, labels])));
    expect(ticker).toEqual(["a2", "b2", "c2"]);
  });

  test("are kept when a click replaces them, and not repeated when it adds to them", async () => {
    const rows = await rowsOf(
      {
        "/replaced": paged("list.innerHTML = items(pages[page])"),
        "/rewritten": paged("pages[page].forEach((text, n) => { list.children[n].firstChild.data = text })"),
        "/rebuilt": paged(`app.innerHTML = "<p>Loading</p>"; await fetch("/api");
          app.innerHTML = '<ul id="list">' + items(pages[page]) + "</ul>"`),
        "/added": paged("list.innerHTML = items(pages.slice(0, page + 1).flat())"),
        "/wrapped": paged(`list.innerHTML = items(pages.slice(0, page + 1).flat()); count.textContent = page`).replace(
          '<ul id="list"></ul>',
          '<section><ul id="list"></ul><h2 id="count">0</h2></section><section><ul><li>About</ul></section>',
        ),
        "/round": paged(
          "more.disabled = false; page %= 3; at.textContent = page + 1; list.innerHTML = items(pages[page])",
        ),
        "/ended": paged(
          `more.disabled = page === 3; app.innerHTML = page < 3 ? "<ul id=list>" + items(pages[page]) : "<p>No more"`,
        ),
      },
      { click: "#more" },
    );
    expect(rows).toEqual(Object.fromEntries(Object.keys(rows).map((path) => [path, [..."axxxxb"]])));
  });
});
