import { cpSync } from "node:fs";
import { auditFixture } from "../../../../test/fixture-audit.js";
import { scratch } from "../../../../test/support.ts";

function copyOf(name) {
  const folder = scratch();
  cpSync(`test/fixtures/${name}`, folder, { recursive: true });
  return folder;
}

// These folders are what users have on disk. Never write one again: if this fails, migrate.
test.each(["audit-1", "audit-2"])("%s resumes, and gives the findings of an unbroken audit", async (name) => {
  const [resumed, whole] = [await auditFixture(copyOf(name)), await auditFixture()];
  expect([resumed.findings, whole.findings.length > 5]).toEqual([whole.findings, true]);
  expect(resumed.sent.filter((url) => !/robots|no-such-page/.test(url))).toEqual(["https://shop.test/b"]);
});

test("the answer of another host that audit-2 remembers spares the next audit a request", async () => {
  const folder = copyOf("audit-2");
  await auditFixture(folder);
  const { sent } = await auditFixture(folder);
  expect([sent.includes("https://shop.test/"), sent.join().includes("other.test")]).toEqual([true, false]);
});
