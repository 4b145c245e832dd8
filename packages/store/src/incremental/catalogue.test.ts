import { existsSync } from "node:fs";
import { join } from "node:path";
import { crawl } from "../../../../test/command.ts";
import { html, redirectTo, scratch, serve } from "../../../../test/support.ts";

const FORM = '<form method="post"><input name="user"><input name="pass" type="password"></form>';

/** Two listings behind a log-in, with ETags. A session is good for `shop.lasts` pages. */
async function membersShop() {
  const shop = { "/": ["tea", "pot"], "/2": ["cup"], lasts: Infinity };
  let [session, left] = [0, 0];
  function listing({ url, headers }) {
    if (headers.cookie !== `id=${session}` || left-- <= 0) return redirectTo("/login");
    const etag = `"${shop[url]}"`;
    const cards = shop[url].map((name) => `<div class="card"><h2>${name}</h2><img src="/${name}.png"></div>`);
    return headers["if-none-match"] === etag ? { status: 304 } : { headers: { etag }, body: html("", "/2") + cards };
  }
  function login({ method }) {
    if (method === "GET") return FORM;
    left = shop.lasts + 1;
    return { status: 303, headers: { location: "/", "set-cookie": `id=${++session}` } };
  }
  const image = ({ url }) =>
    url.endsWith(".png") ? { headers: { "content-type": "image/png" }, body: url } : { status: 404 };
  return { shop, site: await serve({ "/": listing, "/2": listing, "/login": login, "*": image }) };
}

test("rows, files and a log-in: each run gives the rows of the pages that changed, and fetches only new files", async () => {
  const [{ shop, site }, files] = [await membersShop(), scratch("images")];
  const args = [
    ...[site.origin, "--state", scratch("state"), "--incremental", "--files", files, "--each", ".card"],
    ...["--field", "name=h2", "--field", "image=img::attr(src)::file"],
    ...["--login", "/login", "--login-field", "user=demo", "--login-field", "pass=demo"],
  ];
  async function run() {
    site.hits.length = 0;
    const { code, items } = await crawl(...args);
    const rows = items.map(
      ({ name, image, change }) => `${name} ${change} ${existsSync(join(files, image ?? "none"))}`,
    );
    return [code, rows.sort(), site.hits.filter(({ path }) => path.endsWith(".png")).length];
  }
  expect(await run()).toEqual([0, ["cup new true", "pot new true", "tea new true"], 3]);
  shop.lasts = 1;
  expect(await run()).toEqual([0, [], 0]);
  shop["/2"] = ["cup", "jug"];
  expect(await run()).toEqual([0, ["cup changed true", "jug changed true"], 1]);
});
