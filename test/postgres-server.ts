import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

// Debian keeps the server's programs off the PATH.
const DEBIAN = "/usr/lib/postgresql";
if (existsSync(DEBIAN))
  for (const version of readdirSync(DEBIAN)) process.env.PATH += delimiter + join(DEBIAN, version, "bin");

export const PASSWORD = "tea@4/five";

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

/** A real PostgreSQL on a free loopback port, which asks for a password. */
export async function startPostgres() {
  const [folder, user] = [mkdtempSync(join(tmpdir(), "crawl-postgres-")), owner()];
  if (user.uid) chownSync(folder, user.uid, user.gid);
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  const how = { ...user, cwd: folder, env: process.env };
  const setup = "-D data -U crawl -A password --pwfile password -E UTF8 --no-locale --no-sync".split(" ");
  await promisify(execFile)("initdb", setup, how);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = spawn("postgres", ["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F"], how);
  const ended = once(server, "exit");
  let log = "";
  await new Promise((ready, failed) => {
    ended.then(() => failed(new Error(`postgres ended: ${log}`)));
    server.stderr.on("data", (text) => {
      log += text;
      if (log.includes("ready to accept")) ready();
    });
  });
  return {
    url: `postgres://crawl:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/postgres`,
    async stop() {
      server.kill("SIGQUIT");
      await ended;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
