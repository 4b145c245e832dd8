import { createServer } from "node:net";
import { listen } from "./support.ts";

/** Answers each request with whatever `answer(socket, { nth, path })` writes. `nth` counts within the connection. */
export async function serveRaw(answer) {
  const server = createServer({ noDelay: true }, (socket) => {
    let nth = 0;
    socket.on("data", (bytes) => answer(socket, { nth: ++nth, path: bytes.toString().split(" ")[1], bytes }));
  });
  return `http://127.0.0.1:${await listen(server)}`;
}
