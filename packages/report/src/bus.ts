// The events, stats and response fields that other plugins declare, and that the report reads from the bus. Only their
// types are imported, so none of these packages need be installed.
import type {} from "@crawl/audit";
import type {} from "@crawl/robots/plugin";
import type {} from "@crawl/sitemap/plugin";
import type {} from "@crawl/store";
