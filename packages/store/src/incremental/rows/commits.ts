const WRITES_A_COMMIT = 2000;

/** Writes wait in memory for a commit. Gives a function to tell of them, which commits whenever enough have gathered. */
export function commitRegularly(commit: () => Promise<void>): (writes: number) => Promise<void> | undefined {
  let waiting = 0;
  return (writes) => {
    waiting += writes;
    if (waiting < WRITES_A_COMMIT) return undefined;
    waiting = 0;
    return commit();
  };
}
