import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { browserError } from "../errors.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
const MAC_APPS = ["Chromium", "Google Chrome", "Microsoft Edge"];
const WINDOWS_APPS = [
  "Chromium/Application/chrome.exe",
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];
const ADVICE =
  "Install Chromium or Google Chrome (on Debian: apt install chromium), " +
  "or give its path (executablePath, --browser-path or CRAWL_BROWSER).";

/** The path of the browser that was named, or else of the first that is installed. */
export function findBrowser(given: string | undefined, env: NodeJS.ProcessEnv = process.env): string {
  const named = given || env.CRAWL_BROWSER;
  const onPath = (name: string): string[] =>
    (env.PATH ?? "")
      .split(delimiter)
      .filter(Boolean)
      .flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]);
  const candidates = named
    ? [...(basename(named) === named ? onPath(named) : []), resolve(named)]
    : [...NAMES.flatMap(onPath), ...usualPlaces(env)];
  const found = candidates.find(isProgram);
  if (found) return found;
  const problem = named ? `The browser "${named}" is not a program that can be run.` : "No browser to render with.";
  throw browserError("CRAWL_NO_BROWSER", `${problem} ${ADVICE}`);
}

function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  const within = (roots: (string | undefined)[], paths: string[]): string[] =>
    paths.flatMap((path) => roots.flatMap((root) => (root ? [join(root, path)] : [])));
  if (process.platform === "win32")
    return within([env.LOCALAPPDATA, env.PROGRAMFILES, env["PROGRAMFILES(X86)"]], WINDOWS_APPS);
  const apps = MAC_APPS.map((app) => `Applications/${app}.app/Contents/MacOS/${app}`);
  return process.platform === "darwin" ? within(["/", env.HOME], apps) : [];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
