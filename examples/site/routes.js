import { gzipSync } from "node:zlib";
import { isMember, MEMBERS } from "./members.js";
import { page, redirect } from "./replies.js";

const PRODUCTS = [
  { sku: "KT-1", name: "Copper kettle", price: "49.00" },
  { sku: "TP-2", name: "Glass teapot", price: "24.50" },
  { sku: "MG-3", name: "Stoneware mug", price: "9.90" },
  { sku: "ST-4", name: "Café strainer", price: "5.25" },
].map((product) => ({ ...product, path: `/products/${product.sku.toLowerCase()}` }));

const POSTS = {
  "/blog/brewing": `<h1>Brewing times</h1><p>Start with the <a href="/products/kt-1">kettle</a>.</p>
    <table><tr><th>Tea</th><th>Minutes</th></tr><tr><td>Green</td><td>2</td></tr><tr><td>Black</td><td>4</td></tr></table>`,
  "/blog/timer": "<h1>A timer in one line</h1><pre><code>sleep 240; echo ready</code></pre>",
};

const NS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

const product = ({ name, sku, price }) =>
  page(`<h1>${name}</h1><p><span class="sku">${sku}</span> costs <span class="price">${price}</span></p>`);

/** Every path of the demo site, with its reply or a function of the request and its body. */
export function routesFor(origin) {
  const urlset = (paths) =>
    `<urlset ${NS}>${paths.map((path) => `<url><loc>${origin}${path}</loc><lastmod>2026-03-01</lastmod></url>`).join("")}</urlset>`;
  const children = ["products.xml.gz", "blog.xml"].map(
    (name) => `<sitemap><loc>${origin}/sitemaps/${name}</loc></sitemap>`,
  );
  const offers = PRODUCTS.map(({ sku, price }) => `<offer sku="${sku}"><price>${price}</price></offer>`);
  return {
    "/robots.txt": { body: `User-agent: *\nDisallow: /cart\n\nSitemap: ${origin}/sitemap.xml\n` },
    "/sitemap.xml": { body: `<sitemapindex ${NS}>${children.join("")}</sitemapindex>` },
    "/sitemaps/products.xml.gz": { body: gzipSync(urlset(PRODUCTS.map(({ path }) => path))) },
    "/sitemaps/blog.xml": { body: urlset(Object.keys(POSTS)) },
    "/": (request) =>
      page(
        `<h1>The tea shop</h1><a href="/shop">Shop</a> <a href="/sale">Last year's sale</a>${isMember(request) ? ' <a href="/members/">Rare teas</a>' : ""}`,
      ),
    "/shop": redirect("/products/"),
    "/products/": page(
      `<h1>Products</h1>${PRODUCTS.map(({ path, name }) => `<a href="${path}">${name}</a>`).join(" ")}`,
    ),
    ...Object.fromEntries(PRODUCTS.map((each) => [each.path, product(each)])),
    ...Object.fromEntries(Object.entries(POSTS).map(([path, content]) => [path, page(content)])),
    "/feed.xml": { body: `<offers>${offers.join("")}</offers>` },
    ...MEMBERS,
  };
}
