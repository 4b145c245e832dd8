import type { PaceFlags, RequestFlags } from "../flags/groups.ts";
import type { MarkupFlags } from "../flags/items.ts";
import type { McpFlags } from "../flags/mcp.ts";
import type { PluginFlags } from "../flags/plugins.ts";
import { type RenderFlags, renderOptions } from "../flags/render.ts";
import { pluginsOf } from "../input/plugin-files.ts";
import { httpOptions, paceOptions } from "../settings.ts";
import { warn } from "../terminal/print.ts";

type Flags = MarkupFlags & McpFlags & PaceFlags & PluginFlags & RenderFlags & RequestFlags;

export async function mcp(flags: Flags): Promise<number> {
  const { serveMcp } = await import("@crawl/mcp").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new Error(
      "This needs an optional package. Install @crawl/mcp beside @crawl/cli, the way you installed that.",
    );
  });
  await serveMcp({
    ...httpOptions(flags),
    ...paceOptions(flags),
    ...renderOptions(flags),
    parser: flags.parser,
    charset: flags.charset,
    index: flags.index,
    origins: flags.origin,
    maxChars: flags.maxChars,
    maxPages: flags.maxPages,
    maxTimeMs: flags.maxTime,
    plugins: await pluginsOf(flags.plugin),
    logger: { debug() {}, info() {}, warn },
  });
  return 0;
}
