import { readdir, stat } from "node:fs/promises";
import { isAbsolute, join, sep } from "node:path";
import { RetickError } from "../../errors.ts";
import { resolveLimits } from "../../replay/format/limits.ts";
import { resolveRecordOptions, type RecordOptions } from "../../replay/record/record-options.ts";
import { record, type Recorder } from "../../replay/record/recorder.ts";
import { readRecording, type ReadOptions, type Recording } from "../../replay/format/recording.ts";
import {
  checkVerifyOptions,
  verdictOfError,
  verify,
  type Verification,
  type VerifyOptions,
} from "../../replay/verify/verify.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { aboutFile, fileSink, isSpecial, readInput, type WriteOptions } from "./files.ts";

const EXTENSION = /\.rtk$/i;

export const sidecarOf = (file: string): string => `${file.replace(EXTENSION, "")}.rtkc`;

export interface RecordToFileOptions extends Omit<RecordOptions, "sink" | "sidecar">, WriteOptions {
  /** Where it goes. Without a file, it is named for its simulation, time and id. */
  readonly file?: string;
  /** The folder for a recording with no `file`: `recordings` unless given. */
  readonly folder?: string;
  /** Writes the periodic checkpoints beside the recording, to a file that ends in .rtkc. */
  readonly sidecar?: boolean;
}

/**
 * Starts a recording that streams to a file. Folders are made as needed.
 *
 * @example
 * ```ts
 * import { recordToFile } from "retick/node";
 * import { botInputs } from "retick";
 *
 * const recorder = recordToFile(session, { file: "runs/first.rtk" });
 * while (!session.done) session.tick(botInputs(session));
 * await recorder.finish();
 * ```
 */
export function recordToFile<S extends SimulationShape>(
  session: Session<S>,
  options: RecordToFileOptions = {},
): Recorder<undefined> & { readonly file: string } {
  const { file: given, folder = "recordings", sidecar, overwrite, ...rest } = options;
  const { id, createdAt } = resolveRecordOptions(rest);
  const name = [session.simulation.definition.id, createdAt.toISOString().slice(0, 19), id.slice(0, 8)].join("-");
  const file = given ?? join(folder, `${name.replace(/[^\w-]/g, "-")}.rtk`);
  const sink = fileSink(file, { overwrite });
  const beside = sidecar ? fileSink(sidecarOf(file), { overwrite }) : undefined;
  return Object.assign(record(session, { ...rest, id, createdAt, sink, sidecar: beside }), { file });
}

export async function readRecordingFile(file: string, options: ReadOptions = {}): Promise<Recording> {
  const bytes = await readInput(file, "The recording", resolveLimits(options.limits).fileBytes);
  return aboutFile(file, () => readRecording(bytes, options));
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** A pipe or a device may never answer, so it is read only where it is named. A broken link gets its verdict. */
function mayBeRecording(file: string): boolean {
  try {
    return EXTENSION.test(file) && !isSpecial(file);
  } catch {
    return true;
  }
}

export function readSidecarOf(file: string, maxBytes: number): Promise<Uint8Array> {
  const sidecar = sidecarOf(file);
  if (isSpecial(sidecar)) throw new RetickError("io", `The sidecar ${sidecar} is no regular file.`);
  return readInput(sidecar, "The sidecar", maxBytes);
}

async function recordingsAt(path: string): Promise<string[]> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry) {
    const { glob, isDynamicPattern } = await import("tinyglobby");
    const pattern = path.replaceAll(sep, "/");
    const matches = isDynamicPattern(pattern) ? await glob(pattern, { absolute: isAbsolute(path) }) : undefined;
    const files = matches?.filter(mayBeRecording).sort(byName);
    if (files?.length) return files;
    const missing = files ? `There are no recordings that match ${path}` : `There is no file or folder ${path}`;
    throw new RetickError("io", `${missing}. Check the path.`);
  }
  if (!entry.isDirectory()) return [path];
  const inside = await readdir(path, { recursive: true, withFileTypes: true });
  const files = inside.map(({ parentPath, name }) => join(parentPath, name));
  return files.filter(mayBeRecording).sort(byName);
}

/** Files stand for themselves, and folders and globs for the .rtk files that they hold, in order of name. */
export async function findRecordings(paths: readonly string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const path of paths) found.push(await recordingsAt(path));
  const files = [...new Set(found.flat())];
  if (files.length > 0) return files;
  throw new RetickError("io", `There are no recordings in ${paths.join(", ")}. Their names must end in .rtk.`);
}

/** A simulation, or the function that loads one for a recording, as with the assets that it embeds. */
export type SimulationSource<S extends SimulationShape = SimulationShape> =
  Simulation<S> | ((recording: Recording) => Promise<Simulation<S>>);

export const simulationFor = async <S extends SimulationShape>(
  source: SimulationSource<S>,
  recording: Recording,
): Promise<Simulation<S>> => (typeof source === "function" ? source(recording) : source);

export interface VerifyFileOptions<S extends SimulationShape = SimulationShape> extends Omit<
  VerifyOptions<S>,
  "sidecar"
> {
  /** Also checks the checkpoints in the .rtkc file beside it, which must be there. */
  readonly sidecar?: boolean;
}

export type FileVerification<Result = unknown> = Verification<Result> & {
  readonly file: string;
  /** In a batch, with `diverged`: what the file claims, and what its inputs come to now. Null where there is none. */
  readonly results?: { readonly recorded: unknown; readonly replayed: Result | null };
  /** In a batch, with `diverged`: the command that names the system and the field. */
  readonly explain?: string;
};

/**
 * Gives plain data. A file that cannot be read has the status `failed`.
 *
 * @example
 * ```ts
 * import { verifyFile } from "retick/node";
 *
 * const { status, reason } = await verifyFile(simulation, "runs/first.rtk");
 * if (status !== "ok") console.error(reason);
 * ```
 */
export async function verifyFile<S extends SimulationShape>(
  source: SimulationSource<S>,
  file: string,
  options: VerifyFileOptions<NoInfer<S>> = {},
): Promise<FileVerification<S["result"]>> {
  checkVerifyOptions(options);
  const { fileBytes } = resolveLimits(options.limits);
  let recording: Recording;
  let sidecar: Uint8Array | undefined;
  try {
    recording = readRecording(await readInput(file, "The recording", fileBytes), options);
    sidecar = options.sidecar ? await readSidecarOf(file, fileBytes) : undefined;
  } catch (error) {
    return { file, ...verdictOfError(error) };
  }
  return { file, ...verify(await simulationFor(source, recording), recording, { ...options, sidecar }) };
}
