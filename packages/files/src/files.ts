import type { Context, Hooks, Plugin, Request, Requeue } from "@crawl/core";
import { fileOf } from "./download.ts";
import { ALREADY_DOWNLOADED, asDownload, Downloader } from "./downloader.ts";
import { cancelUnwanted } from "./dropped.ts";
import { Folder } from "./folder/folder.ts";
import { type FilesOptions, optionError, type Settings, settingsOf } from "./options.ts";
import { Tracker } from "./tracker.ts";
import { HANDLER, WaitingItems } from "./waiting.ts";

/**
 * Saves the files that `download` asks for, and those of requests with `download: true`. It takes a page's items until
 * their files are in, so use it after the plugins that read items from a page, such as `incremental`.
 *
 * ```ts
 * engine.use(http()).use(robots()).use(files({ dir: "images" }));
 * ```
 */
export function files<Item = unknown>(options: FilesOptions): Plugin<Item> {
  const settings = settingsOf(options);
  return {
    name: "files",
    stage: "guard",
    requestOptions: ["download", "outdated"],
    skipReasons: { [ALREADY_DOWNLOADED]: { chosen: true } },
    admit: (request) => (request.download ? asDownload(request) : undefined),
    async setup(context) {
      const folder = await Folder.open(settings.dir, context).catch((error: Error) => {
        throw optionError(`Cannot keep files in ${settings.dir}: ${error.message}`);
      });
      const tracker = settings.incremental && !context.shared ? new Tracker(context, folder) : undefined;
      return {
        ...downloading<Item>(context, folder, settings, tracker),
        ...publishing<Item>(folder, settings, tracker),
      };
    },
  };
}

function downloading<Item>(context: Context, folder: Folder, settings: Settings, tracker?: Tracker): Hooks<Item> {
  const downloader = new Downloader(context, folder, settings);
  const waiting = new WaitingItems<Item>(context, {
    resumable: settings.resumable,
    pathOf: (id) => downloader.pathOf(id),
    onGiven: (...given) => tracker?.noteGiven(...given),
  });
  return {
    handlers: { [HANDLER]: (page) => waiting.release(page) },
    async fetch(request, next) {
      const file = request.download && fileOf(request);
      if (!file) return asTask(request) ?? next(request);
      await tracker?.noteFile(file.id);
      return downloader.fetch(request, file, next);
    },
    recover: (_, request) => asTask(request),
    async extract(page, harvest) {
      cancelUnwanted(page, harvest);
      await tracker?.notePage(page, harvest);
      await waiting.hold(page, harvest);
    },
    conclude: ({ completed }) => (completed ? [] : waiting.rest()),
    ...(tracker && {
      on: tracker.on,
      idle: () => tracker.correctItems(),
      provides: { resolvers: { files: (item) => tracker.resolve(item) } },
    }),
  };
}

/** The folder is one of the run's outputs. If the run is judged and then not published, its downloads are taken back. */
export function publishing<Item>(
  folder: Folder,
  settings: Pick<Settings, "mayHaveState">,
  tracker?: Tracker,
): Hooks<Item> {
  const { undo } = folder;
  let [wasJudged, wasKept, isRefused, mayBeAccepted] = [false, false, false, false];
  async function keep(): Promise<void> {
    wasKept = true;
    await undo?.confirm();
  }
  return {
    judge() {
      wasJudged = true;
    },
    afterCrawl({ failure, reason }) {
      isRefused = wasJudged && !wasKept && failure !== undefined;
      mayBeAccepted = reason === "held" && settings.mayHaveState;
    },
    dispose: () => folder.close(),
    exporter: {
      open: () => undo?.begin(),
      write() {},
      async publish(result) {
        await tracker?.publish(result);
        await keep();
      },
      salvage: keep,
      async close({ resumable }) {
        if (isRefused) await undo?.revert();
        if (!resumable && !mayBeAccepted) await undo?.discard();
      },
    },
  };
}

/** An earlier release queued waiting items as ordinary requests, which a stored crawl may still hold. */
const asTask = (request: Request): Requeue | undefined =>
  request.handler === HANDLER && !request.task ? { requeue: { ...request, task: true } } : undefined;
