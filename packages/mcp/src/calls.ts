import type { Logger } from "@crawl/core";
import type { CallToolResult, ServerContext } from "@modelcontextprotocol/server";
import { checkLimits, type McpOptions } from "./options.ts";
import { Parts } from "./parts.ts";
import { credentials } from "./policies/credentials.ts";
import { sharedPace } from "./policies/shared-pace.ts";
import { sharedRobots } from "./policies/shared-robots.ts";
import type { Call, Tool } from "./tool.ts";

const MAX_WARNINGS = 5;
const MAX_MESSAGE_CHARS = 900;
/** Takes the place of the plugin that waits minutes for a host to come back. An agent needs the failure now. */
const NO_WAITING = { name: "outage" };

export type Caller = (
  tool: Tool,
  input: { cursor?: string; max_chars?: number },
  request: ServerContext["mcpReq"],
) => Promise<CallToolResult>;

const contentOf = (texts: string[]): CallToolResult["content"] => texts.map((text) => ({ type: "text", text }));
const shortened = (message: string): string =>
  message.length > MAX_MESSAGE_CHARS ? `${message.slice(0, 500)}…${message.slice(501 - MAX_MESSAGE_CHARS)}` : message;

function progressOf({ _meta, notify }: ServerContext["mcpReq"]): Call["progress"] {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return () => {};
  return (progress, total, message) =>
    // It fails only if the client has left, and the call is then cancelled anyway.
    notify({ method: "notifications/progress", params: { progressToken, progress, total, message } }).catch(() => {});
}

/** Runs tools' calls, and holds what lasts from one to the next: robots.txt, each host's pace, and long answers. */
export function createCaller(options: McpOptions): Caller {
  checkLimits(options);
  const { index, origins, headers, logger, maxChars = 20_000, maxPages = 200, maxTimeMs = 50_000, ...rest } = options;
  const told = new Set<string>();
  function warn(message: string): void {
    if (told.has(message)) return;
    told.add(message);
    if (logger) logger.warn(message);
    else process.emitWarning(message);
  }
  const pace = sharedPace(options);
  const plugins = [
    sharedRobots(options, pace),
    pace.plugin,
    NO_WAITING,
    credentials(options, warn),
    ...(options.plugins ?? []),
  ];
  const parts = new Parts();

  async function answer(tool: Tool, input: Record<string, unknown>, request: ServerContext["mcpReq"]): Promise<string> {
    const notes: string[] = [];
    const note = (message: string): void => void notes.push(`Note: ${shortened(message)}\n`);
    const unknown = Object.keys(input).filter((name) => !Object.hasOwn(tool.input, name));
    if (unknown.length > 0)
      note(`Ignored: ${unknown.join(", ")}. ${tool.name} takes ${Object.keys(tool.input).join(", ")}.`);
    let warnings = 0;
    const onWarning: Logger["warn"] = (message, fields) => {
      // These are about the operator's cookie file.
      if (fields?.plugin === "cookies") warn(message);
      else if (++warnings <= MAX_WARNINGS) note(message);
    };
    const job: Call["job"] = {
      ...rest,
      // Left undefined, a call that starts at a private address would lift the guard.
      allowPrivate: options.allowPrivate === true,
      handleSignals: false,
      plugins,
      signal: request.signal,
      logger: { debug() {}, info() {}, warn: onWarning },
    };
    const text = await tool.run(input, { job, maxPages, maxTimeMs, note, progress: progressOf(request) });
    if (warnings > MAX_WARNINGS) note(`Further warnings: ${warnings - MAX_WARNINGS}.`);
    return notes.length > 0 ? `${notes.join("")}\n${text}` : text;
  }

  return async (tool, { cursor, max_chars: room = maxChars, ...input }, request) => {
    try {
      const texts = cursor ? parts.next(cursor, room) : parts.first(await answer(tool, input, request), room);
      return { content: contentOf(texts) };
    } catch (error) {
      return { isError: true, content: contentOf([shortened(String(Object(error).message ?? error))]) };
    }
  };
}
