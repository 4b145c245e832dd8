import type { Dom } from "../dom/dom.ts";
import { firstLine } from "../errors.ts";
import { type Scene, settled } from "./waiting.ts";

/** In pixels. While it is taken, a picture needs four bytes for each. */
const LARGEST = { width: 4000, height: 30_000 };

/** The whole page as a PNG. If it cannot be taken, the page is still read. */
export async function pictureOf(scene: Scene, dom: Dom): Promise<Uint8Array | undefined> {
  const { tab, deadline, warn } = scene;
  try {
    const { width, height } = await dom.loadLazyImages();
    await settled(scene);
    if (width > LARGEST.width || height > LARGEST.height)
      warn(`it is ${width} by ${height} pixels, and its screenshot ends at ${LARGEST.width} by ${LARGEST.height}`);
    const timeout = Math.max(1, (deadline - performance.now()) * 0.8);
    return await tab.page.screenshot({
      fullPage: true,
      clip: { x: 0, y: 0, ...LARGEST },
      animations: "disabled",
      timeout,
    });
  } catch (error) {
    // After a crash the page is rendered again.
    if (!tab.isAlive) throw error;
    warn(`it has no screenshot: ${firstLine(error)}`);
    return undefined;
  }
}
