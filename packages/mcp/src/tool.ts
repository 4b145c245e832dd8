import type { SiteOptions } from "@crawl/jobs";
import { parseAddress } from "@crawl/jobs/address";
import { z } from "zod";

/** What a tool is given for one call. */
export interface Call {
  /** The options for a job: the operator's, with the shared policies, the call's signal and its logger. */
  job: SiteOptions & Required<Pick<SiteOptions, "plugins" | "logger" | "signal">>;
  maxPages: number;
  maxTimeMs: number;
  /** Adds a line at the top of the answer. */
  note: (message: string) => void;
  progress: (done: number, total: number, message: string) => void;
}

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  input: Input;
  /** Gives the whole answer, however long. What it throws is the tool's error. */
  run(input: z.infer<z.ZodObject<Input>>, call: Call): Promise<string>;
}

export const defineTool = <Input extends z.ZodRawShape>(tool: Tool<Input>): Tool => tool as Tool;

/** An agent's address is never a file's name, whatever is on the disk. */
export function webAddress(text: string): string {
  const url = parseAddress(text);
  if (url) return url;
  throw new Error(`${JSON.stringify(text.slice(0, 200))} is not an http or https address. Files cannot be read.`);
}

export const urlInput = z.string().describe("An http or https address");
export const linksInput = z.boolean().optional().describe("false leaves out link targets and images, for shorter text");
