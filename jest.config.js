export default {
  roots: ["<rootDir>/packages", "<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  extensionsToTreatAsEsm: [".ts"],
  transform: {
    "\\.ts$": [
      "@swc/jest",
      { jsc: { target: "es2022", parser: { syntax: "typescript" }, experimental: { keepImportAttributes: true } } },
    ],
  },
  moduleNameMapper: {
    "^#markdown$": "<rootDir>/packages/html/src/markdown.ts",
    "^@crawl/([^/]+)$": "<rootDir>/packages/$1/src/index.ts",
    "^@crawl/([^/]+)/([^/]+)$": "<rootDir>/packages/$1/src/$2.ts",
  },
};
