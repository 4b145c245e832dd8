import { readPage } from "./page.ts";

const read = (body) => readPage({ url: "http://site.test/", body });

test("a page's facts leave out an icon's title and decorative images", () => {
  const { markup, references } = read(
    '<svg><title>Icon</title></svg><title> The\n title </title><h1>A <b>b</b></h1><h1></h1><a href="x"><img src="i" alt="Logo"></a><img src="j"><img src="k" role="presentation">',
  );
  expect(markup).toMatchObject({ title: "The title", heading: "A b", h1s: 2, noAlt: [1, "j"] });
  expect(references[0].text.trim()).toBe("Logo");
});
