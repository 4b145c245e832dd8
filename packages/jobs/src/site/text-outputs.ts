import { optionError } from "../errors.ts";
import type { AnySpiderOptions } from "../job.ts";
import type { ItemSpec } from "../read/spec.ts";

const FOLDER = /^(?!\w\w+:\/\/).*[/\\]$/s;
/** A file that stands for the whole site. */
const WHOLE_SITE = /^(?!\w\w+:\/\/).*(?:\.md(?:\.gz)?|llms(?:-full)?\.txt)$/is;

const named = (outputs: AnySpiderOptions["output"], kind: RegExp): string[] =>
  [outputs].flat().filter((name): name is string => typeof name === "string" && kind.test(name));

/** Whether an output is made from the items' Markdown. */
export const needsMarkdown = ({ output, snapshot }: AnySpiderOptions): boolean =>
  [output, snapshot].some((names) => named(names, FOLDER).length + named(names, WHOLE_SITE).length > 0);

/** Makes a chunk's id the key of an incremental crawl, and refuses the outputs that such a crawl would leave wrong. */
export function withTextOutputs(options: AnySpiderOptions, { chunks }: ItemSpec): AnySpiderOptions {
  const { incremental, output, snapshot } = options;
  if (!incremental) return options;
  const whole = named(output, WHOLE_SITE).find((name) => !name.includes("{time"));
  if (whole)
    throw optionError(
      `${whole} is for the whole site, and --incremental gives only changes. Write --snapshot ${whole}.`,
    );
  if (chunks === undefined) return options;
  const [ofPages] = [...named(output, FOLDER), ...named(snapshot, FOLDER), ...named(snapshot, WHOLE_SITE)];
  if (ofPages)
    throw optionError(
      `${ofPages} holds whole pages, and --incremental with --chunks tracks chunks. Leave out one of them.`,
    );
  const given = incremental === true ? {} : incremental;
  return { ...options, incremental: { ...given, key: given.key ?? "id" } };
}
