import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";
import { browserError, firstLine } from "../errors.ts";
import type { Settings } from "../options.ts";
import { findBrowser } from "./find.ts";

/** Every connection asks the resolver, even for a literal address. WebRTC's UDP does not, so it is turned off. */
const NO_NETWORK = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];
/** Chromium reads only the last such list, so this one repeats what matters of Playwright's. */
const UNWANTED_FEATURES = [
  "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,DestroyProfileOnBrowserClose,PaintHolding",
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,ThirdPartyStoragePartitioning,NetworkTimeServiceQuerying",
  "LensOverlay,MediaRouter,OptimizationHints,AimEnabled,PreconnectToSearch,Translate,msForceBrowserSignIn",
  // These start processes for an address bar that nobody sees, and rebuild the frame for each page.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI",
  "SpareRendererForSitePerProcess,RenderDocument",
];
const CLOSE_MS = 10_000;

/** One browser process, which is launched when it is needed, and again if it has died. */
export class Chromium {
  readonly #settings: Settings;
  readonly #closing: Promise<unknown>[] = [];
  #current: Promise<Browser> | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async get(): Promise<Browser> {
    this.#current ??= launch(this.#settings);
    const current = this.#current;
    const browser = await current;
    if (browser.isConnected()) return browser;
    if (this.#current === current) this.#retire();
    return this.get();
  }

  /** Waits for a tab to close. A browser that cannot even do that is replaced. */
  async awaitClosing(browser: Browser, closing: Promise<void>): Promise<void> {
    const closed = closing.catch(() => {});
    const isStuck = await Promise.race([closed, sleep(CLOSE_MS, true, { ref: false })]);
    if (isStuck && browser === (await this.#current?.catch(() => {}))) this.#retire();
  }

  async close(): Promise<void> {
    this.#retire();
    await Promise.all(this.#closing);
  }

  #retire(): void {
    if (this.#current) this.#closing.push(this.#current.then((browser) => browser.close()).catch(() => {}));
    this.#current = undefined;
  }
}

/**
 * Playwright starts Chromium in a process group of its own, out of reach of the terminal's Ctrl+C, and drives it
 * through a pipe. Chromium exits when that closes, however this process ends.
 */
async function launch({ executablePath: given, sandbox }: Settings): Promise<Browser> {
  const executablePath = findBrowser(given);
  const { chromium } = await import("playwright-core");
  try {
    return await chromium.launch({
      executablePath,
      args: [...NO_NETWORK, `--disable-features=${UNWANTED_FEATURES.join(",")}`],
      ignoreDefaultArgs: ["--disable-popup-blocking"],
      chromiumSandbox: sandbox,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 60_000,
    });
  } catch (error) {
    const advice =
      sandbox && /sandboxing failed|usable sandbox/i.test(String(error))
        ? "Its sandbox does not work here: allow user namespaces, or turn it off (sandbox: false, --no-sandbox)."
        : "Check that it is a working Chromium or Chrome (executablePath, --browser-path or CRAWL_BROWSER).";
    throw browserError(
      "CRAWL_BROWSER_LAUNCH",
      `${executablePath} did not start: ${firstLine(error)}. ${advice}`,
      error,
    );
  }
}
