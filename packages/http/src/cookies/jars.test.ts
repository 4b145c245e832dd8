import { jest } from "@jest/globals";
import { CookieJar } from "tough-cookie";
import { times } from "../../../../test/support.ts";
import { Jars } from "./jars.ts";

afterEach(() => void jest.useRealTimers());

function jarsOn(stored = new Map(), context = {}) {
  const writes = [];
  const storage = {
    get: async (key) => stored.get(key),
    set: (key, json) => stored.set(key, json) && writes.push(json),
  };
  const jars = new Jars({ storage, ...context }, undefined);
  return {
    stored,
    writes,
    set: (url, ...lines) => jars.accept(url, "", lines),
    get: async (url) => (await jars.headerFor(url, "")) ?? "",
  };
}

test("cookies go where one jar of tough-cookie's would send them", async () => {
  const [ours, oracle] = [jarsOn(), new CookieJar()];
  const hosts = ["shop.co.uk", "www.shop.co.uk", "a.www.shop.co.uk", "other.co.uk", "shop.com", "192.0.2.1"];
  const attributes = ["", "Path=/a", "Secure", "Domain=co.uk", "Domain=.Shop.co.uk", "Domain=www.shop.co.uk"];
  let n = 0;
  for (const url of hosts.map((host) => `https://${host}/`)) {
    for (const line of attributes.map((attribute) => `c${n++}=1; ${attribute}`)) {
      oracle.setCookieSync(line, url, { ignoreError: true });
      await ours.set(url, line);
    }
  }
  const resumed = jarsOn(ours.stored);
  for (const url of hosts.flatMap((host) => [`https://${host}/a`, `http://${host}/`])) {
    expect(await ours.get(url)).toBe(oracle.getCookieStringSync(url));
    expect((await resumed.get(url)).split("; ").sort()).toEqual(oracle.getCookieStringSync(url).split("; ").sort());
  }
});

test("what is written for a cookie does not grow with the hosts, and the first host's is kept", async () => {
  const jars = jarsOn();
  for (const n of times(2500)) await jars.set(`http://shop${n}.co.uk/`, "a=1");
  await jars.set("http://shop0.co.uk/", "a=1");
  expect([jars.writes.length, jars.writes.at(-1).length < 400]).toEqual([2500, true]);
  expect(await jars.get("http://shop0.co.uk/")).toBe("a=1");
});

test("a domain keeps at most 180 cookies, those in use first, and none over 4 KiB", async () => {
  jest.useFakeTimers();
  const jars = jarsOn();
  await jars.set("http://shop.test/", "session=1", `large=${"a".repeat(5000)}`);
  for (const n of times(400)) {
    jest.advanceTimersByTime(10);
    expect(await jars.get("http://shop.test/")).toBe("session=1");
    await jars.set("http://shop.test/", `c${n}=1; Path=/a`);
  }
  const sent = (await jars.get("http://shop.test/a")).split("; ");
  expect([sent.length >= 150, sent.length <= 180, sent.includes("c399=1")]).toEqual([true, true, true]);
});

test("Max-Age counts from receipt, however often the cookie is used, and across a resume", async () => {
  jest.useFakeTimers();
  const jars = jarsOn();
  await jars.set("http://shop.test/", "a=1; Max-Age=10");
  const sent = [];
  for (const _ of times(3)) {
    jest.advanceTimersByTime(4000);
    sent.push([await jars.get("http://shop.test/"), await jarsOn(jars.stored).get("http://shop.test/")].join());
  }
  expect(sent).toEqual(["a=1,a=1", "a=1,a=1", ","]);
});

test("workers see each other's cookies", async () => {
  const stored = new Map();
  const [one, other] = [jarsOn(stored, { shared: true }), jarsOn(stored, { shared: true })];
  await one.set("http://shop.test/", "a=1");
  await other.set("http://shop.test/", "b=1");
  await one.set("http://shop.test/", "a=; Max-Age=0");
  expect([await one.get("http://shop.test/"), await other.get("http://shop.test/")]).toEqual(["b=1", "b=1"]);
});

test("a jar of format 1, which held all the hosts under two labels, is split", async () => {
  const old = new CookieJar();
  old.setCookieSync("a=1", "http://www.shop.co.uk/");
  old.setCookieSync("b=1; Domain=shop.co.uk", "http://www.shop.co.uk/");
  old.setCookieSync("c=1", "http://other.co.uk/");
  const jars = jarsOn(new Map([["co.uk ", JSON.stringify(old.serializeSync())]]));
  await jars.get("http://www.shop.co.uk/");
  await jars.set("http://www.shop.co.uk/", "d=1");
  const resumed = jarsOn(jars.stored);
  expect((await resumed.get("http://www.shop.co.uk/")).split("; ").sort()).toEqual(["a=1", "b=1", "d=1"]);
  expect(await resumed.get("http://other.co.uk/")).toBe("c=1");
});
