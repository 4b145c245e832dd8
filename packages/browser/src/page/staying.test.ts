import { describeWith } from "../../../../test/programs.ts";
import { render, running, shown, typed } from "../../../../test/render.ts";
import { redirectTo, scratch, serve } from "../../../../test/support.ts";

describeWith("chromium")("a script that navigates", () => {
  test.each([
    [{}, ["/attachment", "/large", "/twin", "/empty", "/named", "/posted"]],
    [{ capture: "/api" }, ["/large"]],
  ])("to a download or a 204 leaves the page in place (%j)", async (options, stayed) => {
    const going = (to) => `${running(`location.href = ${to}; onload = () => setTimeout(() => show("loaded"))`)}[rest]`;
    const pages = {
      "/attachment": going('"/file?" + Math.random()'),
      "/large": going('"/moved"'),
      "/twin": going('"/moved"'),
      "/empty": going('"/nothing"'),
      "/named": going('"/private/setup.exe"'),
      "/posted": `<form method="post" action="/nothing"></form>${running('onload = () => { show("loaded"); document.forms[0].submit() }')}[rest]`,
      "/leaves": going('"/data"'),
    };
    const site = await serve({
      ...pages,
      "/moved": redirectTo("/blob"),
      "/blob": typed("application/octet-stream", Buffer.alloc(300_000)),
      "/nothing": { status: 204 },
      "/data": typed("application/json", `[${" ".repeat(100_000)}]`),
      "*": typed("text/html", "<p>", { "content-disposition": "attachment" }),
    });
    const urls = [...stayed, "/leaves"].map((path) => site.origin + path);
    const http = { maxBytes: 200_000, cacheDir: scratch("cache") };
    const { items, failures } = await render(urls, options, http);
    const byPath = Object.fromEntries(items.map((item) => [new URL(item.url).pathname, shown(item).join()]));
    expect(failures).toEqual([]);
    expect(byPath).toEqual({
      ...Object.fromEntries(stayed.map((path) => [path, "rest,loaded"])),
      "/data": " ".repeat(100_000),
    });
    expect(stayed.filter((path) => site.hitsOn(path).length !== 1)).toEqual([]);
    expect(site.hitsOn("/private/setup.exe")).toEqual([]);
  });
});
