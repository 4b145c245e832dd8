export { compileFields, type Field } from "./extract/fields.ts";
export { type JsonLdOptions, jsonLd } from "./extract/json-ld.ts";
export { type FormOptions, type FormRequest, formRequest } from "./forms/form-request.ts";
export { linkResolver } from "./links.ts";
export { charsetOf, decode, isHtml, type Source } from "./parse/source.ts";
export type { SelectOptions } from "./parse/tree.ts";
export { parseXml } from "./parse/xml.ts";
export type { XPathOptions } from "./select/query.ts";
export { type Selection, select } from "./select/select.ts";
