import type { RequestInit } from "./contract/request.ts";

// What `auxiliary` and `resource` decide, one question each. A request is a page, a resource of one, or a source of pages.

type Role = Pick<RequestInit, "auxiliary" | "resource">;

const isPage = ({ auxiliary }: Role): boolean => !auxiliary;

/** It uses up the quota of pages, is bound by the depth limit, and is counted and announced when it is handled. */
export const countsAsPage = isPage;

/** `extract` hooks see it, and the links that it follows. */
export const isExtracted = isPage;

/** If a chain of redirects ends on it, no other chain may. */
export const isHandledOnce = isPage;

export const mayLeaveScope = (request: Role): boolean => !isPage(request);

export const countsAsFailure = (request: Role): boolean => isPage(request) || request.resource === true;

/** What it leads to is no deeper than itself, and does not wait for other sources. */
export const isSource = (request: Role): boolean => !isPage(request) && !request.resource;

/** It belongs to a page that was within the quota, so it is fetched even when the quota is used up. */
export const outlastsQuota = ({ resource }: Role): boolean => resource === true;

/** Its place among its host's requests. Resources go first, so that none is stuck behind pages over the quota. */
export const rankOf = (request: RequestInit): number => (outlastsQuota(request) ? Infinity : (request.priority ?? 0));
