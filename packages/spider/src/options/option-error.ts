export const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });
