export { type ExportPlugin, exportTo, formats } from "./export-to.ts";
export type { CsvOptions } from "./formats/csv.ts";
export type { ExportOptions } from "./formats/index.ts";
export type { JsonOptions } from "./formats/json.ts";
export type { XmlOptions } from "./formats/xml.ts";
export { type RunTime, runTime } from "./run-time.ts";
export { type SearchHit, type SearchOptions, search } from "./search/search.ts";
export { toCsv, toJson, toJsonl, toXml, type WriteOptions } from "./write.ts";
