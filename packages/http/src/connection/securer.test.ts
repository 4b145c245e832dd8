import { createServer } from "node:https";
import { politeness } from "@crawl/core";
import { certificate } from "../../../../test/certificate.ts";
import { BIN, node } from "../../../../test/command.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { listen, pathsOf, serve } from "../../../../test/support.ts";

const serveTls = async (options, answer = (_, response) => response.end("ok")) =>
  `https://localhost:${await listen(createServer(options, answer))}`;

test("a certificate is verified, against the host's name too", async () => {
  const keys = certificate();
  const names = [];
  const origin = await serveTls(keys, ({ socket }, response) => response.end(void names.push(socket.servername)));
  expect((await crawlWith(origin)).failures[0].reason).toMatch(/TLS failed.*self.signed.*--insecure/);
  const trusting = { tls: { ca: keys.cert }, lookup: (_, __, answer) => answer(null, "127.0.0.1", 4) };
  expect((await crawlWith(origin.replace("localhost", "shop.test"), trusting)).failures[0].reason).toMatch(/altnames/);
  await crawlWith(origin, trusting);
  expect(names).toEqual(["localhost"]);
});

test("a missing intermediate certificate is named, with advice that works", async () => {
  const root = certificate(undefined, "root");
  const intermediate = certificate(root, "intermediate");
  const origin = await serveTls(certificate(intermediate));
  const { stderr } = await node([BIN, origin], { env: { NODE_EXTRA_CA_CERTS: root.certFile } });
  expect(stderr).toMatch(/intermediate certificate.*NODE_EXTRA_CA_CERTS/);
  expect((await crawlWith(origin, { tls: { ca: [root.cert, intermediate.cert] } })).items).toHaveLength(1);
});

test("an old TLS version is named, with advice that works", async () => {
  const old = { minVersion: "TLSv1", maxVersion: "TLSv1", ciphers: "DEFAULT@SECLEVEL=0" };
  const args = [BIN, "get", await serveTls({ ...certificate(), ...old }), "--insecure"];
  const [, advice] = /old TLS version.*NODE_OPTIONS="(.*?)"/.exec((await node(args)).stderr);
  expect((await node(args, { env: { NODE_OPTIONS: advice } })).code).toBe(0);
});

test("a port that speaks no TLS is named", async () => {
  const { origin } = await serve({});
  expect((await crawlWith(origin.replace("http", "https"))).failures[0].reason).toMatch(/try http:\/\//);
});

test("a Host header names whom the certificate must name, and shares no connection with another", async () => {
  const keys = certificate();
  const origin = await serveTls(keys);
  const requests = ["localhost", "shop.test"].map((host) => ({ url: `${origin}/${host}`, headers: { host } }));
  const { items, failures } = await crawlWith(requests, {
    tls: { ca: keys.cert },
    plugins: politeness({ perHost: 1 }),
  });
  expect([pathsOf(items), failures[0].reason]).toEqual([["/localhost"], expect.stringMatching(/shop\.test.*altnames/)]);
});
