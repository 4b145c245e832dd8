/** A mistake in a job's options. Messages name the command's flags, which the options mirror. */
export const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Builds something from an option's value, and blames the option if that throws. */
export function fromOption<T>(name: string, build: () => T): T {
  try {
    return build();
  } catch (error) {
    throw optionError(`${name}: ${messageOf(error)}`);
  }
}
