import { createServer } from "node:https";
import { certificate } from "../../../../test/certificate.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { describeWith } from "../../../../test/programs.ts";
import { startMicrosocks, startTinyproxy } from "../../../../test/proxy.ts";
import { html, listen, serve } from "../../../../test/support.ts";

/** Crawls a plain and a secure site of three pages each. Only a proxy can resolve their name. */
async function through(proxy, options) {
  const keys = certificate();
  const seen = [];
  function answer({ headers }, response) {
    seen.push(headers["proxy-authorization"]);
    response.setHeader("x-large", "a".repeat(20_000)).end(html("", "/a", "/b"));
  }
  const plain = (await serve({ "*": answer })).origin.replace("127.0.0.1", "localhost");
  const secure = `https://localhost:${await listen(createServer(keys, answer))}`;
  const lookup = (name, _, fail) => fail(new Error(`${name} was looked up`));
  const settings = { proxy, lookup, allowPrivate: true, retries: 0, tls: { ca: keys.cert }, ...options };
  const { items, failures } = await crawlWith([plain, secure], settings);
  expect(seen.filter(Boolean)).toEqual([]);
  return failures.length > 0 ? failures.map(({ reason }) => reason) : items.length;
}
const both = (pattern) => [expect.stringMatching(pattern), expect.stringMatching(pattern)];

describeWith("microsocks")("microsocks", () => {
  test.each(["socks5", "socks5h", "socks"])("carries http and https as %s:", async (scheme) => {
    expect(await through(`${scheme}://${await startMicrosocks()}`)).toBe(6);
  });

  test("gets its password, and a wrong one is named but not shown", async () => {
    const host = await startMicrosocks("-u", "ann", "-P", "made@up");
    expect(await through(`socks5://ann:made%40up@${host}`)).toBe(6);
    expect(await through(`socks5://ann:wrong@${host}`)).toEqual(both(/^(?!.*wrong).*proxy refused.*Authentication/));
  });
});

describeWith("tinyproxy")("tinyproxy", () => {
  test("forwards http and tunnels https, under the limit on headers", async () => {
    const host = await startTinyproxy();
    expect(await through(host)).toBe(6);
    expect(await through(host, { maxHeaderBytes: 10_000 })).toEqual(both(/maxHeaderBytes/));
  });

  test("gets its password, and asks for one that is missing", async () => {
    const host = await startTinyproxy("BasicAuth ann made-up");
    expect(await through(`http://ann:made-up@${host}`)).toBe(6);
    expect(await through(host)).toEqual(both(/proxy refused.*407/));
  });
});
