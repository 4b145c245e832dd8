export function jsonrepair(): typeof import("jsonrepair", { with: { "resolution-mode": "import" }});
export function parse5(): typeof import("parse5", { with: { "resolution-mode": "import" }});
export function xmldom(): typeof import("@xmldom/xmldom");
