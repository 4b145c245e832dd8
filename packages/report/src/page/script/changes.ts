/** The list of a night's changes. A row is `[kind, url, fields]`, and a field `[name, value]` or `[name, value, old]`. */
export const CHANGES = `
const TONES = { new: "good", changed: "warning", gone: "error" };
const shortened = (url) => (url.startsWith(site + "/") ? url.slice(site.length) : url);

pagedList("change-", ["search", "kind"], () => {
  const [words, { value: wanted }] = [wordsOf(byId("change-search").value), byId("change-kind")];
  const found = changes.filter(([kind, url, fields]) =>
    (!wanted || kind === wanted) && words.every((word) => folded(shortened(url) + " " + fields.flat().join(" ")).includes(word)));
  return { found };
}, ([kind, url, fields]) => {
  const shown = (value) => (value === "" ? '""' : value);
  const differing = fields.filter(({ length }) => length > 2).map(([name, value, old]) =>
    make("div", "", make("b", "", name), " ", make("del", "", shown(old)), " → ", make("ins", "", shown(value))));
  const others = fields.filter(({ length }) => length === 2).map(([name, value]) =>
    make("span", "field", make("span", "faint", name), " " + shown(value)));
  return make("li", "change " + TONES[kind], make("div", "", make("span", "tag", kind), link(shortened(url))), ...differing, make("div", "", ...others));
});
`;
