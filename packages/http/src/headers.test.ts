import { robots } from "@crawl/robots/plugin";
import { crawlWith } from "../../../test/engine.ts";
import { html, redirectTo, serve } from "../../../test/support.ts";

const authorizations = (site) => Object.fromEntries(site.hits.map((hit) => [hit.path, hit.headers.authorization]));
const later = (...requests) => ({ name: "later", idle: (context) => context.add(requests.splice(0)) });

test("only seeds earn credentials, whatever a later request claims", async () => {
  const [site, seeded, other] = await Promise.all([serve({ "*": "" }), serve({ "*": "" }), serve({ "*": "" })]);
  const claims = later(`${other.origin}/plain`, { url: `${other.origin}/seed`, seed: true }, `${site.origin}/own`, {
    url: `${other.origin}/image`,
    resource: true,
    from: site.origin,
  });
  const seeder = { name: "seeder", setup: (context) => context.add([seeded.origin]) };
  await crawlWith(site.origin, { headers: { authorization: "made-up" }, plugins: [seeder, claims] });
  expect([site, seeded, other].map(authorizations)).toStrictEqual([
    { "/": "made-up", "/own": "made-up" },
    { "/": "made-up" },
    { "/plain": undefined, "/seed": undefined, "/image": undefined },
  ]);
});

test("a start URL's password goes to all of its origin, and to no other", async () => {
  const other = await serve({ "*": "" });
  const site = await serve((origin) => ({
    "/": html("", `${origin}/absolute`, "/out", `${other.origin}/linked`),
    "/out": redirectTo(`${other.origin}/moved`),
    "*": "",
  }));
  const { items } = await crawlWith(site.origin.replace("//", "//ann:m%C3%A4de%40up@"), { plugins: robots() });
  const basic = `Basic ${Buffer.from("ann:mäde@up").toString("base64")}`;
  expect(authorizations(site)).toEqual({ "/robots.txt": basic, "/": basic, "/absolute": basic, "/out": basic });
  expect(Object.values(authorizations(other))).toEqual([undefined, undefined, undefined]);
  expect(JSON.stringify([items, other.hits])).not.toMatch(/ann:/);
});

test("two start URLs on one origin keep their own users, and a given header wins over both", async () => {
  const site = await serve({ "*": "" });
  const urls = ["ann", "bob"].map((name) => `${site.origin.replace("//", `//${name}:x@`)}/${name}`);
  await crawlWith(urls);
  expect(authorizations(site)).toEqual({ "/ann": `Basic ${btoa("ann:x")}`, "/bob": `Basic ${btoa("bob:x")}` });
  await crawlWith(urls, { headers: { Authorization: "given" } });
  expect(authorizations(site)).toEqual({ "/ann": "given", "/bob": "given" });
});

test("the plugins' request options are not warned of", async () => {
  const site = await serve({ "*": "" });
  expect((await crawlWith({ url: site.origin, cache: false, proxy: false })).warnings).toEqual([]);
});
