export { audit } from "./audit.ts";
export { type SiteFolder, siteFolder } from "./folder/site-folder.ts";
export type { AuditOptions, EarlierPage } from "./options.ts";
export type { AuditResult, DetailedFinding, Finding } from "./result.ts";
export type { LinkRow, PageRow } from "./rows.ts";
export type { AuditPage, AuditRule, AuditSite } from "./rule.ts";
export { RULES, type RuleName } from "./rules.ts";
