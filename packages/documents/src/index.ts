export { type Chunk, type ChunkOptions, chunkMarkdown } from "./chunks/chunk.ts";
