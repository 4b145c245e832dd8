import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * An npm registry on loopback that keeps what is published in memory. It has no other packages, and asks no other
 * registry. `published` has each package's document, by name.
 */
export async function serveRegistry() {
  const published = new Map();
  const tarballs = new Map();

  function publish({ name, versions, "dist-tags": tags, _attachments }) {
    const document = published.get(name) ?? { name, versions: {}, "dist-tags": {} };
    const [[version, manifest]] = Object.entries(versions);
    if (document.versions[version]) return [403, { error: `${name}@${version} is already published` }];
    document.versions[version] = manifest;
    Object.assign(document["dist-tags"], tags);
    published.set(name, document);
    const path = decodeURIComponent(new URL(manifest.dist.tarball).pathname);
    tarballs.set(path, Buffer.from(Object.values(_attachments)[0].data, "base64"));
    return [201, { ok: true }];
  }

  function read(path) {
    const found = tarballs.get(path) ?? published.get(path.slice(1));
    return found ? [200, found] : [404, { error: "Not found" }];
  }

  const server = createServer(async (request, response) => {
    const [status, body] =
      request.method === "PUT" ? publish(await json(request)) : read(decodeURIComponent(request.url));
    const isFile = Buffer.isBuffer(body);
    response.writeHead(status, {
      "content-type": `application/${isFile ? "octet-stream" : "json"}`,
      "cache-control": "no-store",
    });
    response.end(isFile ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, published, close: () => server.close() };
}
