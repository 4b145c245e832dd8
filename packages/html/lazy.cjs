// Heavy dependencies, each loaded when it is first needed. Only require() does that without a promise, and a bundler
// follows it only in a CommonJS file. The build leaves this file as it is.
exports.jsonrepair = () => require("jsonrepair");
exports.parse5 = () => require("parse5");
exports.xmldom = () => require("@xmldom/xmldom");
