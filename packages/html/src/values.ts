export { readCurrency } from "./values/currency.ts";
export { readDate } from "./values/date.ts";
export { readNumber } from "./values/number.ts";
