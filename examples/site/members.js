// The members' shop, behind a log-in whose user and password are both "demo".
import { page, redirect } from "./replies.js";

const TEAS = [
  { name: "Silver needle", price: "$18.50", image: "/members/silver-needle.svg", colour: "khaki" },
  { name: "Aged pu-erh", price: "$1,299.00", image: "/members/pu-erh.svg", colour: "saddlebrown" },
  { name: "Gyokuro", image: "/members/gyokuro.svg", colour: "seagreen" },
  { name: "Da hong pao", price: "$64", image: "/members/picture?id=4", colour: "sienna" },
  { name: "Matcha", price: "$27.90", image: "/members/picture?id=5", colour: "yellowgreen" },
];

const FORM = `<h1>Log in</h1><form method="post"><input type="hidden" name="token" value="t0k3n">
  <input name="user"> <input type="password" name="pass"> <button>Log in</button></form>`;

export const isMember = ({ headers }) => /\bsession=demo\b/.test(headers.cookie ?? "");
const forMembers = (reply) => (request) => (isMember(request) ? reply : redirect("/login"));

const card = ({ name, price, image }) =>
  `<li class="card"><img src="${image}" alt=""><h2>${name}</h2>${price ? `<b class="price">${price}</b>` : "Sold out"}</li>`;
const listing = (teas, more) =>
  page(`<h1>Rare teas</h1><ul>${teas.map(card).join("")}</ul>${more} <a href="/logout">Log out</a>`);
const picture = ({ name, colour }) => ({
  headers: { "content-type": "image/svg+xml" },
  body: `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><title>${name}</title><circle cx="40" cy="40" r="36" fill="${colour}"/></svg>`,
});

export const MEMBERS = {
  "/login": ({ method }, body) => {
    if (method !== "POST") return page(FORM);
    const { user, pass, token } = Object.fromEntries(new URLSearchParams(body));
    return user === "demo" && pass === "demo" && token === "t0k3n"
      ? redirect("/members/", { "set-cookie": "session=demo; Path=/; HttpOnly" })
      : page(`<p class="error">Wrong user or password.</p>${FORM}`);
  },
  "/logout": redirect("/", { "set-cookie": "session=; Path=/; Max-Age=0" }),
  "/members/": forMembers(listing(TEAS.slice(0, 3), '<a href="/members/?page=2">Next</a>')),
  "/members/?page=2": forMembers(listing(TEAS.slice(3), '<a href="/members/">Previous</a>')),
  ...Object.fromEntries(TEAS.map((tea) => [tea.image, forMembers(picture(tea))])),
};
