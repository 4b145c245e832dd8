// Pages in the shape that common shop software gives them.
import { extractProduct } from "./product.ts";

const ORIGIN = "https://shop.example";
const OTHERS = [
  ["Stone mug", "9.00"],
  ["Bamboo whisk", "14.00"],
  ["Tea tin", "6.50"],
  ["Linen cloth", "11.00"],
];
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const withoutData = (html) =>
  html.replace(/<script.*?<\/script>|<meta [^>]*>| item(?:scope|type="[^"]*"|prop="[^"]*")/gs, "");
const framed = (title, head, main) => `<!doctype html><html lang="en-GB"><title>${title} – Leaf Shop</title>${head}
  <header class="site-header"><p>Free delivery over £40</p><a href="/">Leaf Shop</a><nav><a href="/teas">Teas</a></nav>
  <a class="cart-contents" href="/cart"><span class="amount">£0.00</span> 0 items</a></header>
  <main>${main}</main><footer>© Leaf Shop. Returns cost £3.00.</footer>`;

const woo = (amount) =>
  `<span class="woocommerce-Price-amount amount"><bdi><span class="woocommerce-Price-currencySymbol">&pound;</span>${amount}</bdi></span>`;
const dawn = (now, before) => `<div class="price ${before ? "price--on-sale" : ""}"><div class="price__container">
  <div class="price__regular"><span class="visually-hidden">Regular price</span> <span class="price-item price-item--regular">£${now} GBP</span></div>
  <div class="price__sale"><span class="visually-hidden">Regular price</span> <span><s class="price-item price-item--regular">${before ? `£${before} GBP` : ""}</s></span>
  <span class="visually-hidden">Sale price</span> <span class="price-item price-item--sale">£${now} GBP</span></div></div>
  <span class="badge price__badge-sale">Sale</span> <span class="badge price__badge-sold-out">Sold out</span></div>`;
const magento = (kind, label, amount) =>
  `<span class="${kind}"><span class="price-container price-final_price"><span class="price-label">${label}</span> <span class="price-wrapper"><span class="price">£${amount}</span></span></span></span>`;

const SHOPS = {
  WooCommerce: {
    card: ([name, price], i) =>
      `<li class="product type-product post-${i} instock"><a href="/product/${i}" class="woocommerce-LoopProduct-link"><img src="/${i}.jpg"><h2 class="woocommerce-loop-product__title">${name}</h2><span class="price">${woo(price)}</span></a><a href="?add-to-cart=${i}" data-product_sku="W-${i}" class="button add_to_cart_button">Add to basket</a></li>`,
    head: jsonLd({
      "@graph": [
        {
          "@type": "Product",
          name: "Iron kettle",
          sku: "IK-20",
          offers: [
            {
              "@type": "Offer",
              priceSpecification: [
                { price: "60.00", priceCurrency: "GBP", priceType: "https://schema.org/ListPrice" },
                { price: "48.00", priceCurrency: "GBP" },
              ],
              availability: "http://schema.org/InStock",
            },
          ],
        },
      ],
    }),
    main: `<div class="woocommerce-product-gallery"><a href="/kettle.jpg"><img src="/kettle.jpg" class="wp-post-image" width="600"></a></div>
      <div class="summary entry-summary"><h1 class="product_title entry-title">Iron kettle</h1>
      <p class="price"><del aria-hidden="true">${woo("60.00")}</del> <span class="screen-reader-text">Original price was: £60.00.</span><ins aria-hidden="true">${woo("48.00")}</ins><span class="screen-reader-text">Current price is: £48.00.</span></p>
      <p class="stock in-stock">7 in stock</p><form class="cart"><button name="add-to-cart" class="single_add_to_cart_button">Add to basket</button></form>
      <div class="product_meta"><span class="sku_wrapper">SKU: <span class="sku">IK-20</span></span> <span class="posted_in">Category: <a href="/kettles">Kettles</a></span></div></div>`,
  },
  "Shopify's Dawn": {
    card: ([name, price], i) =>
      `<li class="grid__item"><div class="card-wrapper"><img src="/${i}.jpg"><div class="card__content"><h3 class="card__heading"><a href="/products/${i}">${name}</a></h3><div class="card-information">${dawn(price)}</div>
      <form action="/cart/add"><button name="add" class="quick-add__submit">Add to cart</button></form></div></div></li>`,
    head: `<meta property="og:type" content="product"><meta property="og:price:amount" content="48.00"><meta property="og:price:currency" content="GBP">
      <script>var product = {"title":"Iron kettle","price":4800,"compare_at_price":6000,"available":true,"variants":[{"id":1,"sku":"IK-20","price":4800,"compare_at_price":6000}]};</script>`,
    main: `<div class="product__media"><img src="/kettle.jpg" width="1946"></div><div class="product__info-container">
      <div class="product__title"><h1>Iron kettle</h1><a href="/products/kettle" class="product__title"><h2 class="h1">Iron kettle</h2></a></div>
      ${dawn("48.00", "60.00")}<p class="product__sku"><span class="visually-hidden">SKU:</span> IK-20</p><p class="product__inventory">In stock</p>
      <form action="/cart/add"><button name="add"><span>Add to cart</span></button></form><p>Couldn't load pickup availability</p></div>`,
  },
  Magento: {
    card: ([name, price], i) =>
      `<li class="item product product-item"><div class="product-item-info"><a href="/${i}.html" class="product-item-photo"><img src="/${i}.jpg"></a><div class="product-item-details"><strong class="product-item-name"><a href="/${i}.html">${name}</a></strong>
      <div class="price-box">${magento("normal-price", "As low as", price)}</div><div class="actions-primary"><form action="/checkout/cart/add/"><button class="action tocart">Add to Cart</button></form></div></div></div></li>`,
    head: `<meta property="og:type" content="product"><meta property="product:price:amount" content="48"><meta property="product:price:currency" content="GBP">`,
    main: `<div class="product-info-main" itemscope itemtype="http://schema.org/Product"><h1 class="page-title"><span itemprop="name">Iron kettle</span></h1>
      <div class="price-box">${magento("special-price", "Special Price", "48.00")} ${magento("old-price", "Regular Price", "60.00")}</div>
      <div class="stock available"><span>In stock</span></div><div class="product attribute sku"><strong class="type">SKU</strong> <div class="value" itemprop="sku">IK-20</div></div>
      <form action="/checkout/cart/add/"><button id="product-addtocart-button">Add to Cart</button></form></div>
      <div class="product media"><img class="gallery-placeholder__image" alt="main product photo" src="/kettle.jpg"></div>`,
  },
  PrestaShop: {
    card: ([name, price], i) =>
      `<li class="product"><article class="product-miniature" itemscope itemtype="http://schema.org/Product"><a href="/${i}-x.html"><img src="/${i}.jpg"></a><div class="product-description"><h2 class="product-title" itemprop="name"><a href="/${i}-x.html">${name}</a></h2>
      <div itemprop="offers" itemscope itemtype="http://schema.org/Offer"><span itemprop="price" class="price">£${price}</span></div></div></article></li>`,
    head: jsonLd({ "@type": "Product", name: "Iron kettle", sku: "IK-20", mpn: "IK-20", offers: { price: "48" } }),
    main: `<div class="product-cover"><img class="js-qv-product-cover" src="/kettle.jpg" alt="Iron kettle"></div><div><h1 class="h1">Iron kettle</h1>
      <div class="product-prices"><div class="product-discount"><span class="regular-price">£60.00</span></div><div class="product-price has-discount"><div class="current-price"><span class="current-price-value">£48.00</span> <span class="discount discount-amount">Save £12.00</span></div></div></div>
      <form id="add-to-cart-or-refresh"><button class="add-to-cart"><i class="material-icons">&#xE547;</i> Add to cart</button><span id="product-availability"><i class="material-icons">&#xE5CA;</i> In stock</span></form>
      <div class="product-reference"><label class="label">Reference </label><span>IK-20</span></div></div>`,
  },
  OpenCart: {
    card: ([name, price], i) =>
      `<li class="product-layout"><div class="product-thumb"><div class="caption"><h4><a href="/index.php?product_id=${i}">${name}</a></h4><p class="price">£${price} <span class="price-tax">Ex Tax: £5.00</span></p></div><div class="button-group"><button onclick="cart.add(${i})">Add to Cart</button></div></div></li>`,
    head: "",
    main: `<ul class="thumbnails"><li><a href="/kettle.jpg"><img src="/kettle.jpg" alt="Iron kettle"></a></ul><div class="col-sm-4"><h1>Iron kettle</h1>
      <ul class="list-unstyled"><li>Brand: <a href="/iwa">Iwa</a><li>Product Code: IK-20<li>Reward Points: 400<li>Availability: In Stock</ul>
      <ul class="list-unstyled"><li><span style="text-decoration: line-through;">£60.00</span><li><h2>£48.00</h2><li>Ex Tax: £40.00<li>10 or more £44.00</ul>
      <button id="button-cart">Add to Cart</button></div>`,
  },
  Shopware: {
    card: ([name, price], i) =>
      `<li class="cms-listing-col"><div class="card product-box"><div class="product-info"><a href="/x/SW${i}" class="product-name">${name}</a><div class="product-price-info"><span class="product-price">£${price}*</span></div><form action="/checkout/line-item/add" class="buy-widget"><button class="btn btn-buy">Add to shopping cart</button></form></div></div></li>`,
    head: `<meta property="og:type" content="product">`,
    main: `<div itemscope itemtype="https://schema.org/Product"><h1 class="product-detail-name" itemprop="name">Iron kettle</h1><div class="gallery-slider"><img src="/kettle.jpg" itemprop="image"></div>
      <div itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="48"><p class="product-detail-price with-list-price">£48.00*</p>
      <span class="product-detail-list-price-wrapper"><span class="list-price-badge">%</span> <span class="list-price-price">£60.00*</span> <span class="list-price-percentage">(20% saved)</span></span>
      <p class="delivery-information delivery-available">Available, delivery time: 1-3 days</p><form class="buy-widget"><button class="btn-buy">Add to shopping cart</button></form></div>
      <div><span class="product-detail-ordernumber-label">Product number:</span> <span class="product-detail-ordernumber" itemprop="sku">IK-20</span></div></div>`,
  },
};

describe.each(Object.entries(SHOPS))("a page like those of %s", (_, { card, head, main }) => {
  const read = (body, path = "/products/kettle") => extractProduct({ url: ORIGIN + path, body });
  const grid = (count) => `<ul class="products">${OTHERS.slice(0, count).map(card).join("")}</ul>`;
  const page = framed("Iron kettle", head, `${main}<section><h2>You may also like</h2>${grid(4)}</section>`);

  test.each([
    ["with its data", page],
    ["from what it shows alone", withoutData(page)],
  ])("gives its product %s", (_, body) => {
    expect(read(body)).toMatchObject({
      name: "Iron kettle",
      price: 48,
      regularPrice: 60,
      currency: "GBP",
      availability: "InStock",
      sku: "IK-20",
      image: `${ORIGIN}/kettle.jpg`,
    });
  });

  test.each([1, 2, 4])("gives nothing for a category of %i", (count) => {
    const filter = `<aside><h2>Filter by price</h2><p>The highest price is £14.00</p><a href="?price=0-10">£0.00 - £9.99</a></aside>`;
    expect(read(framed("Teaware", "", `<h1>Teaware</h1>${filter}${grid(count)}`), "/teaware")).toBeUndefined();
  });

  test("gives nothing for a category that marks itself up as a product", () => {
    const offers = { "@type": "AggregateOffer", lowPrice: 6.5, highPrice: 14, offerCount: 4, priceCurrency: "GBP" };
    const body = framed(
      "Teaware",
      jsonLd({ "@type": "Product", name: "Teaware", offers }),
      `<h1>Teaware</h1>${grid(4)}`,
    );
    expect(read(body, "/teaware")).toBeUndefined();
  });

  test("gives nothing for a home page", () => {
    const body = framed("Home", "", `<h1>Good tea from £5</h1><a href="/teas">Buy now</a><h2>New in</h2>${grid(4)}`);
    expect(read(body, "/")).toBeUndefined();
  });
});

test.each([
  [
    "a basket",
    `<h1>Basket</h1><table class="cart"><tr><td><a href="/mug">Stone mug</a><dl><dt>SKU:<dd>M-1</dl><td class="product-price">£9.00</table><p class="amount">Total £9.00</p><button>Check out</button>`,
  ],
  [
    "delivery terms",
    `<h1>Delivery</h1><table><tr><td>Standard<td class="price">£3.50<tr><td>Next day<td class="price">£7.00</table>`,
  ],
  [
    "plans",
    `<h1>Pricing</h1>${["Small", "Medium", "Large"].map((name, i) => `<div class="plan"><h3>${name}</h3><p class="price">£${i + 5}.00</p><button>Buy now</button></div>`).join("")}`,
  ],
])("a page of %s gives nothing", (title, main) => {
  expect(extractProduct({ url: `${ORIGIN}/page`, body: framed(title, "", main) })).toBeUndefined();
});
