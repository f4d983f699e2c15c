import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { checkOptions, RetickError, show } from "../../errors.ts";
import type { Session } from "../../sim/session.ts";
import { RECORDING_ID, type Header } from "../format/header.ts";
import { identityOf } from "../format/identity.ts";
import { DEFAULT_LIMITS } from "../format/limits.ts";
import { MAX_TEXT_LENGTH } from "../format/text.ts";
import type { Sink } from "./sink.ts";

export interface RecordOptions {
  /** Where the bytes go as they are made. Without one, `finish` gives them. */
  readonly sink?: Sink;
  /** Takes the periodic checkpoints, in place of the recording. */
  readonly sidecar?: Sink;
  readonly description?: string;
  /** Random unless given. */
  readonly id?: string;
  /** Now unless given. */
  readonly createdAt?: Date;
  /** Keeps only inputs, actions and the last checkpoint, unless an interval is given too. */
  readonly compact?: boolean;
  /** Ticks between keyframes: 600 unless given, and 0 for none. */
  readonly keyframeInterval?: number;
  /** Ticks between checkpoints: 60 unless given, and 0 for only the last. */
  readonly checkpointInterval?: number;
  /** The most ticks that a crash can lose: 600 unless given, or 3,600 if compact. */
  readonly autosaveInterval?: number;
  /** True unless given. */
  readonly compression?: boolean;
  /** The recording ends, as a sound file, before it grows past this size. */
  readonly maxBytes?: number;
  /** Stores the assets, where a recording otherwise has only their digests. */
  readonly embedAssets?: boolean;
}

export type RecordSettings = Required<Omit<RecordOptions, "sink" | "sidecar">> & Pick<RecordOptions, "sidecar">;

const ID_BYTES = 10;

function refuse(name: string, expected: string, value: unknown): never {
  throw new RetickError("usage", `The recording's ${name} must be ${expected}, not ${show(value)}.`);
}

export function resolveRecordOptions(options: RecordOptions): RecordSettings {
  const { compact = false, sidecar } = options;
  const settings = {
    sidecar,
    compact,
    description: options.description ?? "",
    id: options.id ?? bytesToHex(randomBytes(ID_BYTES)),
    createdAt: options.createdAt ?? new Date(),
    keyframeInterval: options.keyframeInterval ?? (compact ? 0 : 600),
    checkpointInterval: options.checkpointInterval ?? (compact && !sidecar ? 0 : 60),
    autosaveInterval: options.autosaveInterval ?? (compact ? 3600 : 600),
    compression: options.compression ?? true,
    maxBytes: Math.min(options.maxBytes ?? Infinity, DEFAULT_LIMITS.fileBytes),
    embedAssets: options.embedAssets ?? false,
  };
  checkOptions(options, ["sink", ...Object.keys(settings)]);
  for (const name of ["keyframeInterval", "checkpointInterval", "autosaveInterval", "maxBytes"] as const) {
    const [value, min] = [settings[name], name === "autosaveInterval" ? 1 : 0];
    if (value >>> 0 !== value || value < min) refuse(name, `a whole number from ${min} to 4294967295`, value);
  }
  const { description, id, createdAt } = settings;
  if (typeof description !== "string" || description.length > MAX_TEXT_LENGTH) {
    refuse("description", `text of up to ${MAX_TEXT_LENGTH} characters`, description);
  }
  if (typeof id !== "string" || !RECORDING_ID.test(id)) refuse("id", "1 to 64 letters, digits, _ or -", id);
  if (!(createdAt instanceof Date) || Number.isNaN(createdAt.getTime())) refuse("createdAt", "a Date", createdAt);
  return settings;
}

export function inputSignature(session: Session): string {
  return session.simulation.input.members.map(({ name, field }) => `${name}:${field.type}`).join();
}

export const frameBytesOf = (session: Session): number => session.simulation.input.bytes * session.players;

export function headerOf(session: Session, settings: RecordSettings): Header {
  const { id, description, createdAt, keyframeInterval, checkpointInterval } = settings;
  const { process, navigator } = globalThis as Partial<typeof globalThis>;
  return {
    id,
    description,
    createdAt: createdAt.toISOString(),
    ...identityOf(session),
    tickRate: session.simulation.definition.tickRate,
    input: inputSignature(session),
    frameBytes: frameBytesOf(session),
    keyframeInterval,
    checkpointInterval,
    build: session.simulation.build,
    backend: session.backend,
    runtime: navigator?.userAgent ?? (process ? `Node.js/${process.versions.node}` : ""),
  };
}
