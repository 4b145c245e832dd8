// Dependencies that are loaded when they are first needed. Only require() does that without a promise, and a bundler
// follows it only in a CommonJS file. The build leaves this file as it is.
exports.contentDisposition = () => require("content-disposition");
exports.markdownIt = () => require("markdown-it");
