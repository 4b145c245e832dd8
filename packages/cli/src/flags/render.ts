import type { SpiderOptions } from "@crawl/spider";
import { type Command, Option } from "commander";
import { atLeast } from "./values.ts";

export interface RenderFlags {
  render?: boolean;
  waitFor?: string;
  click?: string;
  scroll?: boolean;
  maxSteps?: number;
  browserPath?: string;
  sandbox: boolean;
}

const rendering = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ render: true });

export const renderFlags = (command: Command): Command =>
  command
    .optionsGroup("Rendering:")
    .option("--render", "run each page's scripts in Chromium")
    .addOption(rendering("--wait-for <selector>", "render until this CSS selector matches"))
    .addOption(rendering("--click <selector>", "render, and click this until it is gone or nothing more comes"))
    .addOption(rendering("--scroll", "render, and scroll until nothing more comes"))
    .option("--max-steps <n>", "the most clicks and scrolls on a page (default: 100)", atLeast(1))
    .option("--browser-path <path>", "the Chromium to use (default: CRAWL_BROWSER, or the one on PATH)")
    .option("--no-sandbox", "run Chromium without its sandbox, where that cannot start");

/** The flags, over a spider's own options. */
export function renderOptions(
  { render, waitFor, click, scroll, maxSteps, browserPath, sandbox }: RenderFlags,
  own: SpiderOptions<unknown> = {},
): SpiderOptions<unknown> {
  if (!render && browserPath === undefined && maxSteps === undefined && sandbox) return {};
  const earlier = typeof own.render === "object" ? own.render : { all: own.render === true };
  return {
    render: {
      ...earlier,
      all: render ?? earlier.all ?? true,
      waitFor: waitFor ?? earlier.waitFor,
      click: click ?? earlier.click,
      scroll: scroll ?? earlier.scroll,
      maxSteps: maxSteps ?? earlier.maxSteps,
      executablePath: browserPath ?? earlier.executablePath,
      sandbox: sandbox ? earlier.sandbox : false,
    },
  };
}
