import { readNumber as read } from "../values.ts";

const SHOPS = Object.entries({
  USD: "en-US es-US es-EC",
  EUR: "de-DE de-AT fr-FR es-ES it-IT nl-NL pt-PT fi el sk sl et lv lt hr en-IE ca",
  CHF: "de-CH fr-CH it-CH",
  INR: "en-IN hi bn-IN mr ta",
  ...{ GBP: "en-GB", CAD: "en-CA fr-CA", BRL: "pt-BR", MXN: "es-MX", ARS: "es-AR", CLP: "es-CL", COP: "es-CO" },
  ...{ SEK: "sv", NOK: "nb", DKK: "da", ISK: "is", PLN: "pl", CZK: "cs", HUF: "hu", RON: "ro", BGN: "bg", RSD: "sr" },
  ...{ RUB: "ru", UAH: "uk", TRY: "tr", ILS: "he", EGP: "ar-EG", KWD: "ar-KW en-KW", MAD: "ar-MA", IRR: "fa" },
  ...{ JPY: "ja", CNY: "zh", TWD: "zh-TW", KRW: "ko", THB: "th", VND: "vi", IDR: "id", MYR: "ms", ZAR: "en-ZA" },
  ...{ BDT: "bn", NPR: "ne", MMK: "my", PKR: "ur", KES: "sw", TND: "fr-TN" },
}).flatMap(([currency, locales]) => locales.split(" ").map((locale) => [locale, currency]));

test.each(SHOPS)("reads the prices that Intl writes for %s", (locale, currency) => {
  for (const currencyDisplay of ["symbol", "narrowSymbol", "code", "name"]) {
    const format = new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay });
    const decimals = format.resolvedOptions().maximumFractionDigits;
    for (const amount of [0, 0.99, 7, 12.5, 299, 1299, 1299.5, 12_999, 123_456.78, 98_765_432.1, -4.2, -1299]) {
      const price = Number(amount.toFixed(decimals));
      const text = format.format(price);
      expect([text, read(text, locale)]).toEqual([text, price]);
    }
  }
});

test.each([
  ["1.299", "de", 1299],
  ["1.299", "en", 1.299],
  ["1,299", "de", 1.299],
  ["1,299", "en_US", 1299],
  ["1.299", "de-CH", 1.299],
  ["1.299,50", "en", 1299.5],
  ["0.125", "de", 0.125],
  ["kr 1.299,-", "en", 1299],
  ["1,299", undefined, 1299],
  ["1.299", undefined, 1.299],
  ["1.299 €", "x-default", 1299],
  ["$3.459", "{{lang}}", 3.459],
])("%s in %s is %d", (text, language, expected) => expect(read(text, language)).toBe(expected));

test.each(
  Object.entries({
    "12,- €": 12,
    "1.299,– Kč": 1299,
    "Fr. 12.–": 12,
    "Rs.1,299": 1299,
    "$.99": 0.99,
    "12€99": 12.99,
    "12⁹⁹": 12.99,
    "１，２９９円": 1299,
    "1万2000円": 12_000,
    "1億2,500万円": 125_000_000,
    "₹1.5 lakh": 150_000,
    "1.2k reviews": 1200,
    "$1.5M": 1_500_000,
    "2,5 Mio. €": 2_500_000,
    "12 kg": 12,
    "85 m²": 85,
    "2 for $5": 5,
    "2 $5": 5,
    "3 x 4,99 €": 4.99,
    "10–20 €": 10,
    "$10 - $20": 10,
    "12,99 € 15,99 €": 12.99,
    "12 € 15 €": 12,
    "Price - 12 €": 12,
    "SKU-12": 12,
    "(12 reviews)": 12,
    "4.5 out of 5": 4.5,
    "-20%": -20,
    "In stock: 7.": 7,
    "1.5e3": 1500,
  }),
)("%s is %d", (text, expected) => expect(read(text)).toBe(expected));

test.each(["", "Sold out", "01.03.2026", "1.2.3", "12345678901234567890"])("%j is no number", (text) => {
  expect(read(text)).toBeUndefined();
});
