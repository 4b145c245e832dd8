import { expectedName, finalName, idIn, idOf } from "./names.ts";

const ID = "0123456789abcdef";
const nameOf = (path, headers = {}, to = path) =>
  finalName(`http://a.test${path}`, ID, { url: `http://a.test${to}`, headers });

test.each([
  ["/a/Photo.JPG?w=2", {}, "Photo.jpg"],
  ["/sheet.pdf", { "content-type": "text/html" }, "sheet.pdf"],
  ["/src-1.2.tar.gz", {}, "src-1-2.tar.gz"],
  ["/pack.7z;jsessionid=1", {}, "pack.7z"],
  ["/caf%C3%A9%20menu.pdf", {}, "café-menu.pdf"],
  ["/image?id=1", { "content-type": "image/JPEG; q=1" }, "image.jpg"],
  ["/thumb.php?id=1", { "content-type": "image/webp" }, "thumb.webp"],
  ["/people/j.smith", { "content-type": "image/png" }, "j.png"],
  ["/table.unheard", { "content-type": "application/octet-stream" }, "table.unheard"],
  ["/get", { "content-disposition": 'attachment; filename="..\\..\\Price list.xlsx"' }, "Price-list.xlsx"],
  ["/get", { "content-disposition": "attachment; filename=e.pdf; filename*=UTF-8''%C3%A9.pdf" }, "é.pdf"],
  ["/", {}, "file.bin"],
])("%s with %j is named as %s", async (path, headers, name) => {
  expect((await nameOf(path, headers)).replace(`-${ID}`, "")).toBe(name);
});

test("a redirect's target lends its name", async () => {
  expect(await nameOf("/latest", {}, "/tool.zip")).toBe(`tool-${ID}.zip`);
});

test.each([
  "/..%2F..%2Fetc%2Fpasswd",
  "/%2e%2e%5cup.txt",
  "/.htaccess",
  "/-rf",
  "/a%00b%0a%1b%3A%2A.png",
  "/%E2%80%AEgnp.txt",
  "/%ff%fe",
  `/${"𠮷".repeat(500)}.tar.bzip`,
])("the name for %.30s is plain, short and holds its id", async (path) => {
  for (const name of [await nameOf(path), expectedName(new URL(path, "http://a.test").href, ID)]) {
    expect(name).toMatch(/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u);
    expect([Buffer.byteLength(name) <= 255, idIn(name)]).toEqual([true, ID]);
  }
});

test("ids differ by case, query and body", () => {
  const requests = [
    { url: "/a" },
    { url: "/A" },
    { url: "/a?1" },
    { url: "/a", form: { n: 1 } },
    { url: "/a", json: 2 },
  ];
  expect(new Set(requests.map(idOf)).size).toBe(5);
});
