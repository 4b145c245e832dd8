import { expectedName, idIn, idOf, safePath, withId } from "./names.ts";
import { cluesOf } from "./reply/clues.ts";
import { finalName } from "./reply/final-name.ts";

const ID = "0123456789abcdef";
async function nameOf(path, headers = {}, { to = path, body = "", name } = {}) {
  const clues = await cluesOf(
    `http://a.test${path}`,
    { url: `http://a.test${to}`, headers },
    Buffer.from(body, "latin1"),
  );
  return finalName(clues, ID, name);
}
const [PDF, GIF, ZIP, GZIP] = ["%PDF-1.4\n", "GIF89a", "PK\x05\x06", "\x1f\x8b\x08"];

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
  ["/get", { "content-disposition": "attachment; filename=caf\xc3\xa9 menu.pdf;" }, "café-menu.pdf"],
  ["/get", { "content-disposition": 'filename="caf\xe9.pdf"' }, "café.pdf"],
  ["/a.zip", { "content-disposition": 'inline; filename="a;b.pdf"' }, "a-b.pdf"],
  ["/download.html?id=3", { "content-disposition": 'attachment; filename="report.pdf"' }, "report.pdf"],
  ["/get", { "content-disposition": "attachment; filename=report", "content-type": "text/csv" }, "report.csv"],
  ["/", {}, "file.bin"],
])("%s with %j is named as %s", async (path, headers, name) => {
  expect((await nameOf(path, headers)).replace(`-${ID}`, "")).toBe(name);
});

test.each([
  ["/download.html", "application/pdf", "", "download.pdf"],
  ["/download.html", "text/html", PDF, "download.pdf"],
  ["/page.htm", "text/html", "<p>", "page.htm"],
  ["/logo/example.com", "image/svg+xml", "", "example.svg"],
  ["/logo/example.com", "application/octet-stream", GIF, "example.gif"],
  ["/logo/example.pl", "image/png", "", "example.png"],
  ["/7", undefined, PDF, "7.pdf"],
  ["/a.jpg", "image/webp", "", "a.webp"],
  ["/a.jpg", undefined, GIF, "a.gif"],
  ["/a.jpeg", "image/jpeg", "", "a.jpeg"],
  ["/a.gif", "image/jpeg", GIF, "a.gif"],
  ["/a.docx", "application/zip", ZIP, "a.docx"],
  ["/a.whl", "application/zip", ZIP, "a.whl"],
  ["/a.csv", "application/vnd.ms-excel", "a,b", "a.csv"],
  ["/a.geojson", "application/json", "{}", "a.geojson"],
  ["/a.ai", "application/octet-stream", PDF, "a.ai"],
  ["/a.tar.gz", "application/x-tar", GZIP, "a.tar.gz"],
  ["/a.csv.gz", "text/csv", GZIP, "a-csv.gz"],
  ["/notes", "text/plain", "a", "notes.txt"],
])("%s of type %s that starts with %j is named as %s", async (path, type, body, name) => {
  expect((await nameOf(path, { "content-type": type }, { body })).replace(`-${ID}`, "")).toBe(name);
});

test.each([
  ["2026/March report.PDF", "2026/March report.PDF"],
  ["../../out.pdf", "out.pdf"],
  ["/etc//./x", "etc/x"],
  ["C:\\..\\a?.txt", "C_/a_.txt"],
  [" .git/ .. /a\n\0b. ", "git/a _b"],
  ["nul.txt", "nul_.txt"],
  [`${"𠮷".repeat(500)}.pdf`, `${"𠮷".repeat(50)}.pdf`],
  ["../..", undefined],
])("the given name %.30j becomes a safe path, which stays as it is", (given, path) => {
  expect([safePath(given), safePath(path ?? ""), idIn(withId(path ?? "", ID))]).toEqual([path, path, ID]);
});

test("a given name gets an extension only if it has none and the file's is known", async () => {
  const names = [["a/b"], ["v1.2"], ["b.data"], ["b", ""]].map(([name, body = PDF]) => nameOf("/", {}, { body, name }));
  expect(await Promise.all(names)).toEqual(["a/b.pdf", "v1.2.pdf", "b.data", "b"]);
});

test("a redirect's target lends its name", async () => {
  expect(await nameOf("/latest", {}, { to: "/tool.zip" })).toBe(`tool-${ID}.zip`);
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
  expect(new Set(requests.map((request) => idOf(request))).size).toBe(5);
});
