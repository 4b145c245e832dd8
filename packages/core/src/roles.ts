import type { RequestInit } from "./contract/request.ts";

// A request is a page, a resource of a page (such as an image), or a source of pages (such as a sitemap). Each function
// here answers one question about those three kinds, so that callers need not test `auxiliary` and `resource`.

type Role = Pick<RequestInit, "auxiliary" | "resource">;

const isPage = ({ auxiliary }: Role): boolean => !auxiliary;

/** Whether it counts towards the page limit, is bound by the depth limit, and gives a `page` event. */
export const countsAsPage = isPage;

/** Whether `extract` hooks see it, and the links that it follows. */
export const isExtracted = isPage;

/** Whether it is handled only once, even if several redirect chains end on it. */
export const isHandledOnce = isPage;

export const mayLeaveScope = (request: Role): boolean => !isPage(request);

export const countsAsFailure = (request: Role): boolean => isPage(request) || request.resource === true;

/** Whether it only lists pages. Those get its own depth, and do not wait for other sitemaps. */
export const isSource = (request: Role): boolean => !isPage(request) && !request.resource;

/** It belongs to a page that was within the quota, so it is fetched even when the quota is used up. */
export const outlastsQuota = ({ resource }: Role): boolean => resource === true;

/** Its priority in its host's queue. Resources go first, so that none is stuck behind pages over the quota. */
export const rankOf = (request: RequestInit): number => (outlastsQuota(request) ? Infinity : (request.priority ?? 0));
