export default {
  roots: ["<rootDir>/packages", "<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testTimeout: 60_000,
  // Jest's default keeps one core free, which on two cores is half the machine.
  maxWorkers: "100%",
  // Node does not free the modules of a finished test file, so a worker that has grown is replaced.
  workerIdleMemoryLimit: "500MB",
  testSequencer: "<rootDir>/scripts/test-order.js",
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
