export const exportError = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });

export const codeOf = (error: unknown): string => String(Object(error).code ?? "");

/** For `.catch`: a file that is not there gives `undefined`. Any other error, such as EMFILE, is thrown again. */
export function ifMissing(error: unknown): undefined {
  if (!["ENOENT", "ENOTDIR"].includes(codeOf(error))) throw error;
  return undefined;
}

const CAUSES: Record<string, string> = {
  ENOSPC: "the disk is full. Free some space; a crawl with state then resumes",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would be over the system's size limit",
  EACCES: "permission is denied",
  EBUSY: "another program has it open",
  EMFILE: "too many files are open",
  EROFS: "the file system is read-only",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is a file, not a folder",
  EEXIST: "a part of its path is a file, not a folder",
};

/** Says which output an error kept from being written, and why. */
export function cannotWrite(path: string, error: unknown, advice = ""): Error {
  const code = codeOf(error) || "CRAWL_EXPORT_FAILED";
  const cause = CAUSES[code] ?? String(Object(error).message ?? error).replace(/\.$/, "");
  return exportError(code, `Cannot write ${path}: ${cause}.${advice && ` ${advice}`}`, error);
}

/** Runs file operations. A system error is thrown again with a message that names the output and the cause. */
export async function writing<T>(path: string, task: () => Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    throw Object(error).syscall ? cannotWrite(path, error) : error;
  }
}
