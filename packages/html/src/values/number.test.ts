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

const COMPACT =
  `en en-IN en-GB de fr es es-MX pt pt-PT it nl sv da nb fi pl cs sk sl hr ro hu bg el tr ru uk lt lv et ca he ar-EG
fa hi bn th vi id ms ja zh zh-TW ko sw ta ur`.split(/\s/);
/** These are also metres, tonnes and litres. */
const UNIT = /\d\s?[mtL]$/;

test.each(COMPACT)("reads the compact forms that Intl writes for %s", (locale) => {
  for (const options of [{}, { compactDisplay: "long" }, { style: "currency", currency: "EUR" }]) {
    const format = new Intl.NumberFormat(locale, { notation: "compact", maximumSignificantDigits: 3, ...options });
    // Bengali's data writes 10^11 just as it writes 10^7.
    for (let exponent = 3; exponent <= (locale === "bn" ? 10 : 12); exponent++) {
      for (const value of ["1", "1.2", "2", "7.5"].map((leading) => Number(`${leading}e${exponent}`))) {
        const text = format.format(value);
        // French and Italian write a thousand as a word alone.
        const expected = (UNIT.test(text) && !text.includes("€")) || !/\p{Nd}/u.test(text) ? undefined : value;
        expect([text, read(text, locale)]).toEqual([text, expected]);
      }
    }
  }
});

test.each([
  ["$3 billion", "en", 3e9],
  ["$1.2b", undefined, 1.2e9],
  ["£5m", "en-GB", 5e6],
  ["1.2M views", "de", 1.2e6],
  ["1,2 k", "en", 1200],
  ["1,2 млн", undefined, 1.2e6],
  ["5 tys. zł", "en", 5000],
  ["3 Zimmer, 1,2 Mio. €", "de", 1.2e6],
  ["$1–2 million", "en", 1e6],
  ["500–1k", "en", 500],
  ["3千5百万円", "ja", 35e6],
  ["1億2千万", undefined, 12e7],
  ["10–20万円", "ja", 1e5],
  ["5千克", "zh", 5],
  ["1.2 m long", "en", 1.2],
  ["1.2m long", "en-GB", 1.2],
  ["1.2m", "en-GB", undefined],
  ["5 mi", "en", 5],
  ["5 miles", "en", 5],
  ["$5 mil", "en", undefined],
  ["2700K", "en", 2700],
  ["512 B", "en", 512],
  ["2 T-shirts", "en", 2],
  ["Flat 12B", "en", undefined],
  ["130, 38 zł", "pl", 130.38],
  ["Cena 1 130 ,38 zł", "pl", 1130.38],
  ["$119\n.\n95", "en", 119.95],
  ["$5. 10 left", "en", 5],
  ["$10, 20% off", "en", 10],
  ["Pack of 2, 15 €", "en", 15],
  ["Rp 15.000", "en", 15_000],
  ["15.000 ₫", "en", 15_000],
  ["R$ 1.299", "en", 1299],
  ["kr 1.299", "en", 1299],
  ["1.299 €", "en-US", 1299],
  ["$1,299", "de", 1299],
  ["¥1,299", "fr", 1299],
  ["€1.799", "en-IE", 1.799],
  ["1,799 €", "de", 1.799],
  ["₹83.125", "en", 83.125],
  ["Was $120 Now $60", "en", 60],
  ["Now $60, was $120", "en", 60],
  ["Was: $120, save $70, now only $50", "en", 50],
  ["Before $120 After $60", "en", 60],
  ["Reduced from $120 to $60", "en", 60],
  ["De R$ 120,00 por R$ 60,00", "pt", 60],
  ["de 10 € à 20 €", "fr", 10],
  ["৩.৪ কোUS$", "bn", 34e6],
  ["34 na milyon", "fil", 34e6],
  ["Was 120, now 60", "en", 60],
  ["Was $100–$120 Now $50–$60", "en", 50],
  ["Regular price $20.00 USD Sale price $15.00 USD", "en", 15],
  ["UVP 19,99 € 14,99 €", "de", 14.99],
  ["statt 20 € nur 15 €", "de", 15],
  ["List price $20 + $5 shipping", "en", 20],
  ["$60 or pay now $15", "en", 60],
])("%j in %s is %s", (text, language, expected) => expect(read(text, language)).toBe(expected));
