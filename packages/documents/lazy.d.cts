export function contentDisposition(): typeof import("content-disposition");
export function markdownIt(): typeof import("markdown-it", { with: { "resolution-mode": "import" }}).default;
