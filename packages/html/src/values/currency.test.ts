import { readCurrency } from "../values.ts";

const HOMES =
  `en-US:USD en-CA:CAD fr-CA:CAD en-AU:AUD en-NZ:NZD en-SG:SGD en-GB:GBP en-IN:INR en-ZA:ZAR en-NG:NGN en-PH:PHP
de:EUR fr:EUR el:EUR de-CH:CHF pt-BR:BRL es-MX:MXN es-AR:ARS es-CL:CLP es-CO:COP es-PE:PEN sv:SEK nb:NOK da:DKK is:ISK pl:PLN
cs:CZK hu:HUF ro:RON bg:BGN sr:RSD ru:RUB uk:UAH tr:TRY he:ILS ar-EG:EGP ar-KW:KWD ar-SA:SAR ar-MA:MAD fa:IRR ja:JPY zh:CNY
zh-TW:TWD zh-HK:HKD ko:KRW th:THB vi:VND id:IDR ms:MYR bn:BDT ne:NPR my:MMK ur:PKR sw-KE:KES kk:KZT ka:GEL`
    .split(/\s/)
    .map((pair) => pair.split(":"));

test.each(HOMES)("reads what Intl writes in %s for %s, and for the euro", (locale, home) => {
  for (const currency of [home, "EUR"]) {
    for (const currencyDisplay of ["symbol", "narrowSymbol", "code"]) {
      const text = (1299.5).toLocaleString(locale, { style: "currency", currency, currencyDisplay });
      expect([text, readCurrency(text, locale)]).toEqual([text, currency]);
    }
  }
});

test.each([
  ["£24", "en", "GBP"],
  ["12,- Kč", undefined, "CZK"],
  ["Rp 15.000", "en", "IDR"],
  ["R$ 5", undefined, "BRL"],
  ["US $5", "en-CA", "USD"],
  ["5,00 $ US", "fr-CA", "USD"],
  ["$5 CAD", "en-US", "CAD"],
  ["NOW $5", "en-AU", "AUD"],
  ["TOP 10 from 5 €", "en", "EUR"],
  ["1.2万円(税込)", undefined, "JPY"],
  ["1,2 млн руб.", undefined, "RUB"],
  ["Prices in EUR", "en", "EUR"],
  ["eur", undefined, "EUR"],
  ["zł", undefined, "PLN"],
  ["$5", undefined, undefined],
  ["$5", "en", undefined],
  ["$5", "es", undefined],
  ["5 kr", "de-DE", undefined],
  ["¥500", "en", undefined],
  ["2 L", "en", undefined],
  ["View ALL", "en", undefined],
  ["12", "en-US", undefined],
])("%s in %s is %s", (text, language, code) => expect(readCurrency(text, language)).toBe(code));
