// Loads the Markdown writer when a field first uses ::markdown. That takes require() of an ES module, so package.json
// chooses this file only under the "module-sync" condition. Elsewhere, as in Jest, the writer is imported at the start.
exports.toMarkdown = (input, options) => require("./dist/markdown.js").toMarkdown(input, options);
