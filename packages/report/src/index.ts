export { failedList, skippedList, statsFile } from "./lists.ts";
export { type ReportOptions, report } from "./report.ts";
