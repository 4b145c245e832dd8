import { CHANGES } from "./changes.ts";
import { COMMON } from "./common.ts";
import { FINDINGS } from "./findings.ts";
import { LISTS, START } from "./lists.ts";
import { PAGES } from "./pages.ts";

/** The page's script, which the browser runs. */
export const SCRIPT: string = [COMMON, LISTS, FINDINGS, PAGES, CHANGES, START].join("");
