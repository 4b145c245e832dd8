import { recordingLogger, serve } from "../../../../test/support.ts";
import { defineSite } from "../index.ts";

/** Stands in for automatic rendering: it has /redone read again, and notes what each reading missed. */
const redoing = (missed) => ({
  name: "redoing",
  capacity: { concurrency: 1 },
  redo: ({ url, emptyFields }) => missed.push(emptyFields) === 1 && url.endsWith("/redone"),
});

test("a discarded reading names its empty fields and gives no warning, but a later page still does", async () => {
  const site = await serve({
    "/redone": () => `<h1>Kettle</h1><b>${site.hitsOn("/redone").length > 1 ? "12" : "Loading"}</b>`,
    "/other": "<h1>Teapot</h1><b>Ask us</b>",
  });
  const [missed, logger] = [[], recordingLogger()];
  await defineSite({
    urls: [`${site.origin}/redone`, `${site.origin}/other`],
    from: "links",
    fields: { name: "h1", price: "b::number" },
    plugins: [redoing(missed)],
    logger,
    handleSignals: false,
  }).start();
  expect(missed).toEqual([["price"], [], ["price"]]);
  expect(logger.warnings).toEqual([expect.stringContaining('"Ask us"')]);
});
