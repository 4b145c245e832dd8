export { audit } from "./audit.ts";
export { type SiteFolder, siteFolder } from "./folder/site-folder.ts";
export type { AuditOptions } from "./options.ts";
export type { AuditResult, DetailedFinding, Finding, LinkRow, PageRow } from "./result.ts";
export { RULES, type RuleName } from "./rules.ts";
