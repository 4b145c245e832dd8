export { type Chunk, type ChunkOptions, chunkMarkdown } from "./chunks/chunk.ts";
export { type ReadOptions, readDocument } from "./read/read.ts";
export { type DocumentSource, type DocumentText, type DocumentType, mayBeDocument } from "./read/types.ts";
