import { buffer } from "node:stream/consumers";
import { useChromium } from "../../../../test/chromium.ts";
import { describeWith } from "../../../../test/programs.ts";
import { serve } from "../../../../test/support.ts";
import { formRequest, select } from "../index.ts";

const GO = "<button id=go>Go</button>";
const form = (controls, attributes = "method=post") =>
  `<form action=/sent novalidate ${attributes}>${controls}${GO}</form>`;
const TEXT =
  '<input name="a b&quot;" value="é€東 +&amp;=~*!"><textarea name=t>\n\nx\r\ny </textarea><input type=file name=f>';

const FORMS = {
  "a query that replaces the action's": `<form action="/sent?old=1#x">${TEXT}${GO}</form>`,
  "a URL-encoded body": form(TEXT),
  "a multipart body": form(TEXT, "method=POST enctype=Multipart/Form-Data"),
  "a plain body": form(TEXT, "method=post enctype=text/plain"),
  "an unknown method and type": form(TEXT, "method=put enctype=application/json"),
  "another charset": form(`${TEXT}<input type=hidden name=_charset_>`, 'method=post accept-charset="nope latin1"'),
  ...Object.fromEntries(
    ["windows-1252", "shift_jis", "iso-2022-jp"].map((charset) => [
      `a multipart body in ${charset}`,
      form(`${TEXT}<input name=é東 value=100%41>`, `method=post enctype=multipart/form-data accept-charset=${charset}`),
    ]),
  ),
  "a relative action and a base": `<base href=/sent/below/><form action=" ../x " method=post>${GO}</form>`,
  "no action and a base": `<base href=/other/><form method=post><input name=a>${GO}</form>`,
  "boxes and radio buttons": form(`<input type=checkbox name=a checked><input type=CHECKBOX name=a value=2 checked>
<input type=checkbox name=b><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>`),
  selects: form(`<select name=a><option disabled>0<option> one\n two <option>3</select>
<select name=b><option selected>1<option selected value="">2</select><select name=c size=3><option>1</select>
<select name=d multiple><option selected>1<optgroup disabled><option selected>2</optgroup><option selected>3</select>
<select name=e></select><select name=f><option selected disabled>1<option>2</select>`),
  "values that their types clean": form(`<input name=a value="x&#10;y"><input type=hidden name=b value="x&#10;y">
<input type=email name=c value=" a@b "><input type=number name=d value=1,5><input type=number name=e value=1e3>
<input type=color name=f value=#ABCDEF><input type=color name=g><input type=range name=h><input type=odd name=i value=1>
<input type=range name=j min=1 max=10 step=4 value=8><input name=k dirname=k.dir><input value=nameless>`),
  dates: form(`<input type=date name=a value=2026-03-01><input type=date name=b value=dd.mm.yyyy>
<input type=time name=c value=10:00><input type=time name=d value=noon><input type=month name=e value=March>`),
  "disabled controls":
    form(`<input name=a disabled><input name=b readonly><fieldset disabled><legend><input name=c></legend>
<legend><input name=d></legend><fieldset><input name=e></fieldset></fieldset><template><input name=f></template>`),
  "only the clicked button": form(
    "<input type=submit name=a value=1><input type=reset name=b><button type=button name=c></button>",
  ).replace(GO, "<button id=go name=d value=2></button>"),
  "a button with no value": "<form action=/sent><input id=go type=submit name=a></form>",
  "a command button that says it submits": "<form action=/sent><button id=go type=submit commandfor=x name=a></form>",
  "an image button": "<form action=/sent><input id=go type=image name=a alt=x></form>",
  "a button's own settings":
    "<form action=/other><input name=a><button id=go formaction=/sent formmethod=post formenctype=multipart/form-data></form>",
  "controls outside their form": `<input name=a form=f>${form("<input name=b form=g><input name=c>", "id=f")}<form id=g><input name=d form=f></form>`,
  "a form that is closed by a div": `<div><form action=/sent></div><input name=a>${GO}</form><input name=b>`,
  "a form in a table": `<table><form action=/sent><tr><td><input name=a><td>${GO}</tr></form></table>`,
  "a form in a form": `<form action=/sent><input name=a><form action=/other><input name=b>${GO}</form><input name=c></form>`,
};

describeWith("chromium")("a request is the one that Chromium sends", () => {
  const chromium = useChromium();
  const withoutBoundary = (sent) => JSON.stringify(sent).replace(/-*\w+FormBoundary\w+/g, "BOUNDARY");

  async function compare(body, type) {
    let arrive = () => {};
    const arrived = new Promise((resolve) => (arrive = resolve));
    const headers = { "content-type": type };
    const site = await serve({
      async "*"(request) {
        const {
          method,
          url,
          headers: { "content-type": type, origin },
        } = request;
        if (method === "GET" && !url.startsWith("/sent")) return { headers, body };
        arrive({
          url: site.origin + url,
          method,
          headers: { "content-type": type, origin },
          body: (await buffer(request)).toString("latin1"),
        });
        return { status: 204 };
      },
    });
    const url = `${site.origin}/page?p=1`;
    await chromium.tab.goto(url);
    await chromium.tab.evaluate(() => document.querySelector("#go").click());
    const { bodyBase64, ...ours } = formRequest({ url, body, headers }, "#go", { click: "#go" });
    const bytes = bodyBase64 ? Buffer.from(bodyBase64, "base64") : Buffer.from(ours.body ?? "");
    expect(withoutBoundary({ ...ours, body: bytes.toString("latin1") })).toBe(withoutBoundary(await arrived));
  }

  test.each(Object.entries(FORMS))("for %s", (_, markup) => compare(markup, "text/html; charset=utf-8"));
  test("for a page in a legacy charset", () =>
    compare(Buffer.from(form('<input name=a value="\x93\x8C&eacute;">'), "latin1"), "text/html; charset=shift_jis"));
});

const PAGE = {
  url: "http://site.test/",
  body: `<form id=search><input name=q></form><div id=box><form method=post><input name=user value=x>
<input type=hidden name=keep value=0><input type=checkbox name=keep value=1><input type=hidden name=token value=t>
<button name=do value=in>Sign in</button><button name=do value=up>Sign up!</button></form></div>`,
};

test.each([
  [{ fields: { user: "ann", more: [1, 2] } }, "user=ann&keep=0&token=t&do=in&more=1&more=2"],
  [{ fields: { user: undefined, keep: true, token: null } }, "user=x&keep=0&keep=1&do=in"],
  [{ click: "Sign up!" }, "user=x&keep=0&token=t&do=up"],
  [{ click: "up" }, "user=x&keep=0&token=t&do=up"],
  [{ click: false }, "user=x&keep=0&token=t"],
])("%j posts %s", (options, body) => expect(formRequest(PAGE, "#box", options).body).toBe(body));

test("a form is found by its fields, a control, XPath, or a selection in either tree", () => {
  const selections = ["source", "browser"].map((parser) => select(PAGE, { parser }).css("#box form"));
  for (const wanted of ["[name=token]", "(//form)[2]", ...selections])
    expect(formRequest(PAGE, wanted).method).toBe("POST");
  expect(formRequest(PAGE, undefined, { fields: { user: "ann" } }).method).toBe("POST");
  expect(formRequest(PAGE).url).toBe("http://site.test/?q=");
});

test("an error says what the page has instead", () => {
  expect(() => formRequest(PAGE, "#login")).toThrow('It has form[id="search"], form');
  expect(() => formRequest(PAGE, "#box", { click: "Go!" })).toThrow('It has "Sign in", "Sign up!"');
  expect(() => formRequest({ ...PAGE, body: "<p>" })).toThrow("There is no form in http://site.test/");
  expect(() => formRequest({ ...PAGE, body: '<form action="javascript:go()">' })).toThrow("sends no request");
});

test("controls in <noscript> are sent, since no script runs", () => {
  expect(formRequest({ ...PAGE, body: "<form><noscript><input name=a></noscript>" }).url).toBe("http://site.test/?a=");
});

test.each(["commandfor=help", "command=close", "type=odd commandfor=help"])(
  "<button %s> submits nothing",
  (command) => {
    const body = `<form><button name=a ${command}>Help</button><button name=b>Go</button>`;
    expect(formRequest({ ...PAGE, body }).url).toBe("http://site.test/?b=");
  },
);
