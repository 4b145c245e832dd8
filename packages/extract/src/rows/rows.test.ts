import { extractRows } from "./rows.ts";

const range = (count) => [...Array(count).keys()];
const many = (count, write) => range(count).map(write).join("");
const MENU = `<ul class="site-menu">${many(20, (i) => `<li><a href="/d/${i}">Department ${i}</a>`)}</ul>`;
const rowsOf = (html, lang = "en") =>
  extractRows({ url: "https://shop.example/teas/", body: `<html lang="${lang}"><body>${MENU}${html}` });

describe("a table", () => {
  test("is keyed by its headers, with spanned cells filled and a column for links", () => {
    const rows = rowsOf(`<table><tr><th rowspan=2>Region<th colspan=2>Tea<tr><th>Name<th>Harvest ▲
      <tr><td rowspan=2>Uji<td><a href="matcha">Matcha</a><td>May<tr><td>Gyokuro<td>
      <tr><td>Assam<td colspan=2>Unknown<tfoot><tr><td>Total<td>3<td></table>`);
    expect(rows).toEqual([
      {
        Region: "Uji",
        "Tea Name": "Matcha",
        "Tea Name link": "https://shop.example/teas/matcha",
        "Tea Harvest": "May",
      },
      { Region: "Uji", "Tea Name": "Gyokuro", "Tea Name link": null, "Tea Harvest": null },
      { Region: "Assam", "Tea Name": "Unknown", "Tea Name link": null, "Tea Harvest": "Unknown" },
    ]);
  });

  test("joins others with the same headers, and takes a row that spans it as a section", () => {
    const table = (month) =>
      `<table><tr><th>Tea<th>Kilos<tr><td colspan=2>${month}${many(2, (i) => `<tr><td>Tea ${i}<td>${i}`)}</table>`;
    expect(rowsOf(table("April") + table("May")).map(({ section }) => section)).toEqual([
      "April",
      "April",
      "May",
      "May",
    ]);
  });

  test("goes on in the next one, if that has no headers", () => {
    const rows = many(3, (i) => `<tr><td>Tea ${i}<td>${i}`);
    expect(rowsOf(`<table><tr><th>Tea<th>Kilos${rows}</table><table>${rows}</table>`)[5]).toEqual({
      Tea: "Tea 2",
      Kilos: "2",
    });
  });

  test("never gives two columns one key, or a column a key that a job adds", () => {
    const [row] = rowsOf(`<table><tr><th>url<th>Tea<th>Tea<th>__proto__${many(3, () => "<tr><td>a<td>b<td>c<td>d")}`);
    expect(Object.entries(row)).toEqual([
      ["url2", "a"],
      ["Tea", "b"],
      ["Tea 2", "c"],
      ["__proto__", "d"],
    ]);
  });

  test("with huge spans costs no more than it is written", () => {
    const rows = rowsOf(`<table><tr><th>A<th>B${many(2000, (i) => `<tr><td>${i}<td colspan=999999>x`)}</table>`);
    expect([rows.length, rows[7]]).toEqual([2000, { A: "7", B: "x" }]);
  });
});

describe("cards", () => {
  const card = (i, price = `<span class="price">$${i + 10}.50</span>`) =>
    `<div class="col-4"><div class="tile css-1x9f${i}"><img src="data:," data-src="/i/${i}.png">
     <h3><a href="/p/${i}">Tea number ${i}</a></h3><p class="tile__vendor">Farm ${i}</p>${price}
     <p>Origin: Hill ${i}</p><button>Add to basket</button></div></div>`;

  test("get the usual keys, and their other values by class or label, across the rows of a grid", () => {
    const rows = rowsOf(many(2, (row) => `<div class="row">${many(3, (i) => card(row * 3 + i))}</div>`));
    expect(rows).toHaveLength(6);
    expect(rows[4]).toEqual({
      title: "Tea number 4",
      link: "https://shop.example/p/4",
      image: "https://shop.example/i/4.png",
      price: 14.5,
      regularPrice: null,
      date: null,
      vendor: "Farm 4",
      Origin: "Hill 4",
    });
  });

  test("tell a sale's price from the one before, in the page's language", () => {
    const prices = ['<p class="price"><del>1.299,00 €</del> <ins>999,00 €</ins></p>', "", "<p class=price>4,50 €</p>"];
    const rows = rowsOf(
      many(3, (i) => card(i, prices[i])),
      "de",
    );
    expect(rows.map(({ price, regularPrice }) => [price, regularPrice])).toEqual([
      [999, 1299],
      [null, null],
      [4.5, null],
    ]);
  });

  test("may be a heading and what follows it, and one date settles the order of day and month", () => {
    const days = ["03/04/2026", "23/04/2026", "01/05/2026", "02/05/2026"];
    const post = (i) =>
      `<h2><a href="/${i}">Notes on water, part ${i}</a></h2><p class="date">${days[i]}</p><p>What ${i} minutes do to a leaf.</p>`;
    expect(rowsOf(`<main>${many(4, post)}</main>`).map(({ date }) => date)).toEqual([
      "2026-04-03",
      "2026-04-23",
      "2026-05-01",
      "2026-05-02",
    ]);
  });

  test("have the same keys on a last page with one card and no price", () => {
    const [full, last] = [rowsOf(many(4, (i) => card(i))), rowsOf(card(9, ""))];
    expect(last.map(Object.keys)).toEqual([Object.keys(full[0])]);
  });

  test("with generated classes keep their columns when only some have a badge", () => {
    const styled = (i) =>
      `<div class="sc-a1"><div class="sc-b2"><img src="/${i}.png"></div>${i === 0 ? '<div class="sc-c3">New</div>' : ""}
       <div class="sc-d4"><a href="/${i}">Tea number ${i}</a></div><div class="sc-e5">Farm ${i}</div></div>`;
    const rows = rowsOf(`<div>${many(3, styled)}</div>`);
    expect(rows.map(({ text, text2 }) => [text, text2])).toEqual([
      ["Farm 0", "New"],
      ["Farm 1", null],
      ["Farm 2", null],
    ]);
  });

  test("take keys from labels with no colon, and a title that is cut short from its link", () => {
    const pair = (label, value) => `<div><div class="col-3">${label}</div><div class="col-9">${value}</div></div>`;
    const lot = (i) =>
      `<div class="lot"><h3><a href="/${i}" title="Tea number ${i}">Tea nu...</a></h3>${pair("Lot number", `L-${i}`)}${pair("Grown in", `Hill ${i}`)}
       <p class="salary">$${i}0 an hour</p><p>Tags: <a class="tag" href="/a">green</a> <a class="tag" href="/b">new</a></p></div>`;
    expect(rowsOf(many(3, lot))[1]).toMatchObject({
      title: "Tea number 1",
      price: null,
      "Lot number": "L-1",
      "Grown in": "Hill 1",
      salary: "$10 an hour",
      Tags: "green, new",
    });
  });

  test("include a featured one that has another class", () => {
    const post = (i) =>
      `<article class="${i ? "entry" : "featured"}"><h2 class="name"><a href="/${i}">Water, part ${i}</a></h2><p class="lead">What ${i} minutes do to a leaf.</p></article>`;
    expect(rowsOf(many(4, post)).map(({ title }) => title.at(-1))).toEqual(["0", "1", "2", "3"]);
  });

  test("that are only related to the page are not its rows", () => {
    const article = `<h1>Water</h1>${many(8, (i) => `<p>Soft water brings out the sweetness of green tea ${i}, and hard water flattens it within a minute.</p>`)}`;
    expect(rowsOf(`<main>${article}<section class="related">${many(4, (i) => card(i))}</section></main>`)).toEqual([]);
  });
});

test("a list of documents is rows, though each is only a link", () => {
  const links = many(6, (i) => `<li><a href="/${i}.pdf">Minutes of the growers' meeting, session ${i}</a>`);
  const rows = rowsOf(`<h1>Minutes</h1><p>${"The growers meet each month. ".repeat(6)}<ul>${links}</ul>`);
  expect(rows.map(({ link }) => link.slice(-5))).toEqual(range(6).map((i) => `${i}.pdf`));
});

test("a page needs no <body>", () => {
  const body = `<title>Teas</title><main><table><tr><th>Tea<th>Kilos${many(3, (i) => `<tr><td>Tea ${i}<td>${i}`)}`;
  expect(extractRows({ body })).toHaveLength(3);
});

test.each([
  ["an empty page", ""],
  ["one thing's properties", "<table><tr><th>Weight<td>900 g<tr><th>Colour<td>Copper<tr><th>Origin<td>Kyoto</table>"],
  ["deep nesting", "<div><b>x</b>".repeat(400)],
])("%s gives no rows", (_, html) => expect(rowsOf(html)).toEqual([]));
