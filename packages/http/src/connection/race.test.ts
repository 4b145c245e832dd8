import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { crawlWith } from "../../../../test/engine.ts";
import { onCleanup, serve, times } from "../../../../test/support.ts";

const resolvingTo =
  (...addresses) =>
  (_, __, answer) =>
    answer(
      null,
      addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 })),
    );

/** A server that is stopped with its backlog full, so that the system leaves a new connection unanswered. */
async function stalledServer(host, port) {
  const program = `require("http").createServer((_, response) => response.end()).listen({ host: "${host}", port: ${port}, backlog: 1 },
    function () { require("fs").writeSync(1, String(this.address().port)); process.kill(process.pid, "SIGSTOP"); })`;
  const child = spawn(process.execPath, ["-e", program]);
  onCleanup(() => child.kill("SIGKILL"));
  const taken = Number(await once(child.stdout, "data"));
  const fillers = times(2, () => connect(taken, host).on("error", () => {}));
  onCleanup(() => fillers.map((socket) => socket.destroy()));
  await Promise.all(fillers.map((socket) => once(socket, "connect")));
  return { port: taken, wake: () => child.kill("SIGCONT") };
}

test("a host that is slow to connect is reached, though its other addresses are dead", async () => {
  const { port, wake } = await stalledServer("127.0.0.1", 0);
  const lookup = (...call) => {
    setTimeout(wake, 600);
    resolvingTo("127.0.0.1", "::1", "127.0.0.2")(...call);
  };
  expect((await crawlWith(`http://far.test:${port}`, { lookup, retries: 0 })).items).toHaveLength(1);
});

test("an address that never answers does not hide the next, and alone it times out", async () => {
  const { port } = new URL((await serve({ "*": "" })).origin);
  await stalledServer("127.0.0.2", port);
  const url = `http://shop.test:${port}`;
  expect((await crawlWith(url, { lookup: resolvingTo("127.0.0.2", "127.0.0.1"), retries: 0 })).items).toHaveLength(1);
  const { failures } = await crawlWith(url, { lookup: resolvingTo("127.0.0.2"), retries: 0, timeoutMs: 200 });
  expect(failures[0].reason).toMatch(/Timed out connecting/);
});
