import { extractProduct } from "./product.ts";

const URL = "https://shop.example/kettle";
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const product = (data) => jsonLd({ "@type": "Product", name: "Kettle", ...data });
const read = (body, url = URL, onWarning = () => {}) => extractProduct({ url, body }, { onWarning });
const shown = (markup, language = "en") =>
  `<html lang="${language}"><title>Kettle</title><h1>Kettle</h1>${markup}<button>Add to cart</button>`;

test("JSON-LD gives every value", () => {
  const body = product({
    sku: "K-1",
    gtin13: "4006381333931",
    brand: { "@type": "Brand", name: "Iwa &amp; Co" },
    image: [{ "@type": "ImageObject", url: "/k.jpg" }],
    description: "<p>Cast iron.</p>",
    offers: { price: "49.90", priceCurrency: "EUR", availability: "https://schema.org/PreOrder" },
  });
  expect(read(body)).toEqual({
    name: "Kettle",
    price: 49.9,
    regularPrice: null,
    currency: "EUR",
    availability: "PreOrder",
    sku: "K-1",
    gtin: "4006381333931",
    brand: "Iwa & Co",
    image: "https://shop.example/k.jpg",
    description: "Cast iron.",
  });
});

test("RDFa is read like microdata", () => {
  const body = `<div vocab="https://schema.org/" typeof="Product"><span property="name">Kettle</span><meta property="sku" content="K-1">
    <div property="offers" typeof="Offer"><meta property="price" content="12.50"><meta property="priceCurrency" content="CHF"></div></div>`;
  expect(read(body)).toMatchObject({ name: "Kettle", sku: "K-1", price: 12.5, currency: "CHF" });
});

test("what the page does not give is null", () => {
  const { name, sku, ...rest } = read(product({ sku: "K-1", gtin: "4006381333932", offers: { price: 0 } }));
  expect([name, sku, new Set(Object.values(rest))]).toEqual(["Kettle", "K-1", new Set([null])]);
});

test.each([
  ["de", "<p>1.299,00 €</p>", 1299, "EUR"],
  ["fr", "<p>dès 1 299,50 €</p>", 1299.5, "EUR"],
  ["fr", "<p><span>19</span><sup>€99</sup></p>", 19.99, "EUR"],
  ["en-US", '<p class="price"><sup>$</sup>24<sup>99</sup></p>', 24.99, "USD"],
  ["en-AU", "<p>$15.00 – $25.00</p>", 15, "AUD"],
  ["de-CH", "<p>CHF 1'250.–</p>", 1250, "CHF"],
  ["pl", '<div>129</div><div class="cents">99</div><div>zł</div>', 129.99, "PLN"],
  ["en-US", "<div>$</div><div>24</div><div>.99</div>", 24.99, "USD"],
  ["en-US", "<p>List Price</p><p>$50.00</p><p>Our Price</p><p>$35.00</p>", 35, "USD"],
  ["fr", "<p>dont 0,50 € d'éco-participation</p><p>49,99 €</p>", 49.99, "EUR"],
  ["ar", "<p>١٢٦ SAR</p>", 126, "SAR"],
  ["nl", '<p class="price">24<sup>,-</sup></p>', 24, null],
  ["en", "<p>Price: 45.00</p>", 45, null],
  ["en", "<p>99¢</p>", 0.99, null],
  ["sv", "<p>Pris: 349 kr</p>", 349, "SEK"],
  ["ja", "<p>3,980円（税込）</p>", 3980, "JPY"],
  ["en-IN", "<p>M.R.P.: ₹1,49,900</p><p>Price: ₹1,29,900</p>", 129900, "INR"],
  ["pt-BR", "<p>10x de R$ 12,99</p><p>R$ 129,90</p>", 129.9, "BRL"],
  ["en-GB", "<p>Save £5.00</p><p>-£5.00</p><p>Large - £20.00</p><p>£2.00/kg</p>", 20, "GBP"],
])("a price in %s: %s", (language, markup, price, currency) => {
  expect(read(shown(markup, language))).toMatchObject({ price, currency });
});

test("a reduction that the page shows beats the price in its data", () => {
  const body = product({ offers: { price: 30 } }) + shown("<p><s>€30.00</s> €24.00</p>");
  expect(read(body)).toMatchObject({ price: 24, regularPrice: 30 });
});

test("the variant in the URL is the one that is read", () => {
  const offers = [1, 2].map((n) => ({ url: `${URL}?variant=${n}`, sku: `K-${n}`, price: n * 10 }));
  expect(read(product({ offers }), `${URL}?variant=2`)).toMatchObject({ sku: "K-2", price: 20 });
});

test("the products that a page only suggests are passed over", () => {
  const other = jsonLd({ "@type": "Product", name: "Mug", url: "/mug", sku: "M-1", offers: { price: 5 } });
  expect(read(other + product({ offers: { price: 30 } }) + shown(""))).toMatchObject({ price: 30, sku: null });
});

test("one exact offer makes a product, though cards of others stand around it", () => {
  const cards = [1, 2, 3].map((n) => `<li><h3><a href="/${n}">Mug ${n}</a></h3><p>$${n}.00</p>`).join("");
  expect(read(`${product({ offers: { price: 30 } })}<h1>Kettle</h1><ul>${cards}</ul>`)?.price).toBe(30);
});

test("embedded state is read, in cents where it says so", () => {
  const state = { props: { item: { title: "Kettle", sku: "K-1", price: { centAmount: 2450, currencyCode: "EUR" } } } };
  const body = `<title>Kettle</title><script type="application/json">${JSON.stringify(state)}</script>`;
  expect(read(body)).toMatchObject({ price: 24.5, currency: "EUR", sku: "K-1" });
});

test("a price that may count cents is null, with a warning", () => {
  const warnings = [];
  const body = shown(`<script>var p = { name: 'Kettle', price: 2450 };</script>`);
  expect(read(body, URL, ({ message }) => warnings.push(message))?.price).toBeNull();
  expect(warnings).toEqual([expect.stringContaining("2450")]);
});

test.each([
  ['<p id="availability"><span class="size-medium">In stock.</span></p>', "InStock"],
  ["<p>Currently not in stock</p>", "OutOfStock"],
  ["<p>Tell me when it is back in stock</p>", null],
  ["<label>XL: sold out</label>", null],
])("the stock in %s", (markup, availability) => {
  expect(read(shown(`<p>€5.00</p>${markup}`))?.availability).toBe(availability);
});

test("the price on another variant's swatch is not the product's", () => {
  const swatch = (name, price) => `<li class="${name}"><span class="swatch-price">€${price}</span></li>`;
  expect(read(shown(`<ul>${swatch("small", "5.00")}${swatch("large selected", "8.00")}</ul>`))?.price).toBe(8);
});

test("a form's field gives the SKU", () => {
  expect(read(shown('<p>€5.00</p><input type="hidden" name="sku" value="K-7">'))?.sku).toBe("K-7");
});

test("a review of a product, and what is not HTML, give nothing", () => {
  const review = `${jsonLd({ "@type": "Article" })}<h1>Kettle</h1><p>It costs $30.</p><a href="https://else.example/k">Buy now</a>`;
  const json = { url: URL, body: product({ sku: "K-1" }), headers: { "content-type": "text/plain" } };
  expect([read(review), extractProduct(json), read("")]).toEqual([undefined, undefined, undefined]);
});
