import type { SpiderOptions } from "@crawl/spider";
import { type Command, Option } from "commander";
import { atLeast, pattern } from "./values.ts";

export interface RenderFlags {
  render?: boolean;
  renderAuto?: boolean;
  capture?: RegExp;
  screenshots?: string;
  waitFor?: string;
  click?: string;
  scroll?: boolean;
  maxSteps?: number;
  browserPath?: string;
  sandbox: boolean;
}

const rendering = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ render: true });

const orPattern = (value: string, earlier: RegExp | undefined): RegExp =>
  earlier ? new RegExp(`${earlier.source}|${pattern(value).source}`) : pattern(value);

export const renderFlags = (command: Command): Command =>
  command
    .optionsGroup("Rendering:")
    .option("--render", "run each page's scripts in Chromium")
    .option("--render-auto", "render only the pages where that changes the items or adds links")
    .addOption(rendering("--wait-for <selector>", "render until this CSS selector matches"))
    .addOption(rendering("--click <selector>", "render, and click this until it is gone or nothing more comes"))
    .addOption(rendering("--scroll", "render, and scroll until nothing more comes"))
    .addOption(
      rendering(
        "--capture <regexp>",
        "render, and have ::json read what scripts fetch from URLs that match; repeatable",
      ).argParser(orPattern),
    )
    .addOption(rendering("--screenshots <dir>", "render, and save each whole page here as a PNG"))
    .option("--max-steps <n>", "the most clicks and scrolls on a page (default: 100)", atLeast(1))
    .option("--browser-path <path>", "the Chromium to use (default: CRAWL_BROWSER, or the one on PATH)")
    .option("--no-sandbox", "run Chromium without its sandbox, where that cannot start");

/** The flags, over a spider's own options. */
export function renderOptions(
  { render, renderAuto, capture, screenshots, waitFor, click, scroll, maxSteps, browserPath, sandbox }: RenderFlags,
  own: SpiderOptions<unknown> = {},
): SpiderOptions<unknown> {
  if (!render && !renderAuto && browserPath === undefined && maxSteps === undefined && sandbox) return {};
  const earlier = typeof own.render === "object" ? own.render : { all: own.render === true };
  // Other flags imply --render. Only when it stands alone does it override a spider's `auto`.
  const isAlone = render && !(waitFor || click || scroll || capture);
  return {
    render: {
      ...earlier,
      all: render ?? earlier.all ?? true,
      auto: renderAuto ?? (isAlone ? undefined : earlier.auto),
      capture: capture ?? earlier.capture,
      screenshots: screenshots ?? earlier.screenshots,
      waitFor: waitFor ?? earlier.waitFor,
      click: click ?? earlier.click,
      scroll: scroll ?? earlier.scroll,
      maxSteps: maxSteps ?? earlier.maxSteps,
      executablePath: browserPath ?? earlier.executablePath,
      sandbox: sandbox ? earlier.sandbox : false,
    },
  };
}
