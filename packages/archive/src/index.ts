import "./bus.ts";

export { type AssetsOptions, assets } from "./assets.ts";
export { type MirrorOptions, mirror } from "./mirror/mirror.ts";
export { type ArchivedResponse, readWarc } from "./read/read-warc.ts";
export { replay } from "./replay/replay.ts";
export { type WarcOptions, warc } from "./write/warc.ts";
