// Compiled by ../types.test.ts. Each @ts-expect-error fails the test if its line compiles.
import { audit, RULES, type RuleName } from "@crawl/audit";
import { defineAudit } from "@crawl/jobs";
import { defineSpider } from "@crawl/spider";

const startUrls = ["https://example.com/"];
const counts: Partial<Record<RuleName, number>> = {};

const builtIn = audit({ onResult: ({ findings }) => Array.from(findings(), ({ rule }) => RULES[rule].why) });
for (const { rule } of (await defineSpider({ startUrls, plugins: [builtIn] }).start()).items) counts[rule] = 1;

const withOwnRules = await defineSpider({ startUrls, plugins: [audit<string>()] }).start();
withOwnRules.items.filter(({ rule }) => rule === "price-missing");

const { items } = await defineAudit({ target: "example.com" }).start();
items.filter(({ rule }) => rule === "price-missing");
// @ts-expect-error: a plugin's rule is not among the built-in ones
items.map(({ rule }) => RULES[rule].why);
