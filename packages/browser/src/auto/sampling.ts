import { type Group, type Lesson, needsBrowser } from "./lessons.ts";

/** How many equal results show that pages need no browser: those with a sign of need, and those with none. */
const PROOFS = { suspect: 3, other: 1 };
/** After that, the gap between checks doubles from the first to the longest. */
const GAP = { first: 25, longest: 100 };
/** Of the pages that are known to need the browser, one in this many is still read plainly too. */
const SCRIPTED_GAP = 10;

/** Picks the pages to render. While the first few of a kind are being compared, the others wait for the outcome. */
export class Sampling {
  /** The comparisons under way, each as a promise of its end. */
  readonly #running = new WeakMap<Lesson, Set<Promise<void>>>();
  readonly #failures = new WeakMap<Lesson, number>();

  /** A failed render teaches nothing that could be stored. But after a few, this run leaves pages of that kind alone. */
  noteFailure(lesson: Lesson): void {
    this.#failures.set(lesson, (this.#failures.get(lesson) ?? 0) + 1);
  }

  /** Whether a page may skip its plain reading, since all like it have needed the browser. */
  goesStraight(group: Group): boolean {
    const lessons = Object.values(group);
    const [first] = lessons;
    if (!first || !lessons.every((lesson) => lesson.differed >= 2 && needsBrowser(lesson))) return false;
    return ++first.unchecked % SCRIPTED_GAP !== 0;
  }

  /** If the page is to be rendered and compared, this gives a function to call when that is over. */
  async pick(lesson: Lesson, isSuspect: boolean): Promise<(() => void) | undefined> {
    const proofs = isSuspect ? PROOFS.suspect : PROOFS.other;
    const running = this.#running.get(lesson) ?? new Set();
    this.#running.set(lesson, running);
    const tried = (): number => lesson.same + (this.#failures.get(lesson) ?? 0);
    const isOpen = (): boolean => !needsBrowser(lesson) && tried() < proofs;
    while (isOpen() && tried() + running.size >= proofs) await Promise.race(running);
    if (!needsBrowser(lesson) && !isOpen()) {
      if (++lesson.unchecked < Math.min(GAP.longest, GAP.first * 2 ** (tried() + running.size - proofs)))
        return undefined;
      lesson.unchecked = 0;
    }
    let resolve = (): void => {};
    const ended = new Promise<void>((done) => {
      resolve = done;
    });
    running.add(ended);
    return () => {
      running.delete(ended);
      resolve();
    };
  }
}
