import { randomUUID } from "node:crypto";
import {
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  realpathSync,
} from "node:fs";
import { readFileSync, renameSync, statSync, writeFileSync, type Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, RetickError } from "../../errors.ts";
import { DEFAULT_LIMITS } from "../../replay/format/limits.ts";
import type { Sink } from "../../replay/record/sink.ts";
import { temporary } from "./temporary.ts";

export interface WriteOptions {
  /** Replaces a file that exists, which is otherwise an error. */
  readonly overwrite?: boolean;
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "part of its path is no folder",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission is denied",
  EEXIST: "it exists already. Choose another name, or allow replacing it (--force, `overwrite`)",
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is used up. Free some space",
  EFBIG: "it has reached the largest size that the system allows",
};

function fileError(subject: string, verb: string, cause: unknown): RetickError {
  const why = CAUSES[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
  return new RetickError("io", `${subject} cannot be ${verb}: ${why}.`, { cause });
}

/** Reading such a file at once costs less than handing each step to another thread and waiting for it. */
export const isSmall = (found: Stats): boolean => found.isFile() && found.size <= 2 ** 20;

/** A pipe or a device has no size, and may have no end. Undefined once it has given more than `maxBytes`. */
async function readStream(file: string, maxBytes: number): Promise<Uint8Array | undefined> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of createReadStream(file)) {
    if ((length += piece.length) > maxBytes) return undefined;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** `what` says what the file was given as, such as "The settings file". */
export async function readInput(file: string, what: string, maxBytes = DEFAULT_LIMITS.fileBytes): Promise<Uint8Array> {
  let found: Stats;
  try {
    found = statSync(file);
    if (found.isFile() && found.size <= maxBytes) return isSmall(found) ? readFileSync(file) : await readFile(file);
    const streamed = !found.isFile() && (await readStream(file, maxBytes));
    if (streamed) return streamed;
  } catch (cause) {
    throw fileError(`${what} ${file}`, "read", cause);
  }
  const size = found.isFile() ? found.size : `more than ${maxBytes}`;
  throw new RetickError("limit", `${what} ${file} has ${size} bytes, and the limit is ${maxBytes}.`);
}

/** Puts the file's name in front of what is wrong with its content. */
export async function aboutFile<Value>(file: string, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RetickError && !error.message.includes(file)) error.message = `${file}: ${error.message}`;
    throw error;
  }
}

export function writing<Value>(file: string, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    throw fileError(`The file ${file}`, "written", cause);
  }
}

/** For failing before a long run, and not after it. */
export function checkWritable(file: string, { overwrite }: WriteOptions): void {
  const found = writing(file, () => statSync(file, { throwIfNoEntry: false }));
  const code = found?.isDirectory() ? "EISDIR" : found?.isFile() && !overwrite ? "EEXIST" : undefined;
  if (code) throw fileError(`The file ${file}`, "written", { code });
}

/** A pipe or a device is written to as it is: there is nothing to replace, or to keep. */
export const isSpecial = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() === false;

/** Each write reaches the operating system before it returns, so it outlives a killed process. The first opens the file. */
export function fileSink(file: string, options: WriteOptions = {}, shownAs = file): Required<Sink> {
  let descriptor: number | undefined;
  checkWritable(file, options);
  const open = (): number => {
    mkdirSync(dirname(file), { recursive: true });
    return openSync(file, options.overwrite || isSpecial(file) ? "w" : "wx");
  };
  const close = (): void => {
    const opened = descriptor;
    descriptor = undefined;
    if (opened === undefined) return;
    try {
      if (!isSpecial(file)) fsyncSync(opened);
    } finally {
      closeSync(opened);
    }
  };
  return {
    write: (bytes) => writing(shownAs, () => writeFileSync((descriptor ??= open()), bytes)),
    close: () => writing(shownAs, close),
  };
}

function publish(draft: string, file: string, { overwrite }: WriteOptions): void {
  if (overwrite) return renameSync(draft, file);
  try {
    // Unlike a rename, a link refuses a name that has been taken meanwhile.
    linkSync(draft, file);
  } catch (cause) {
    // Some file systems have no links.
    if (existsSync(file)) throw cause;
    renameSync(draft, file);
  }
}

/** The file appears whole or not at all, and one that it replaces is intact until then. */
export async function writeAtomically<Value>(
  file: string,
  options: WriteOptions,
  produce: (sink: Sink) => Value | Promise<Value>,
): Promise<Value> {
  checkWritable(file, options);
  const isDirect = isSpecial(file);
  const target = !isDirect && existsSync(file) ? realpathSync(file) : file;
  const draft = isDirect ? file : `${target}.${randomUUID().slice(0, 8)}.tmp`;
  const sink = fileSink(draft, {}, file);
  const removeDraft = isDirect ? undefined : temporary(draft);
  try {
    sink.write(new Uint8Array(0));
    const value = await produce({ write: sink.write });
    sink.close();
    if (!isDirect) writing(file, () => publish(draft, target, options));
    return value;
  } finally {
    removeDraft?.();
    sink.close();
  }
}

const MOST_NAMES_LISTED = 8;

/** Takes contents by name. Nothing is written if one of the names is taken, unless they may be replaced. */
export async function writeFolder(
  folder: string,
  files: ReadonlyMap<string, Uint8Array>,
  options: WriteOptions = {},
): Promise<void> {
  const taken = options.overwrite ? [] : [...files.keys()].filter((name) => existsSync(join(folder, name)));
  if (taken.length > 0) {
    const names = taken.slice(0, MOST_NAMES_LISTED).join(", ") + (taken.length > MOST_NAMES_LISTED ? " and more" : "");
    const remedy = `name another folder${"overwrite" in options ? ", or allow replacing them (--force)" : ""}`;
    throw new RetickError("io", `${folder} already has ${names}. Nothing was written: ${remedy}.`);
  }
  for (const [name, bytes] of files) await writeAtomically(join(folder, name), options, (sink) => sink.write(bytes));
}
