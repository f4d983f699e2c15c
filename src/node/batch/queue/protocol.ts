// What a batch and its workers agree on.

import { digestOf } from "../../files/simulation-source.ts";
import { decodeExact, encodeExact } from "../exact-json.ts";
import { checksOf, type BytesTask } from "../tasks/verify.ts";

/** A simulation, and the fingerprint of its code and assets. */
export interface Build {
  readonly id: string;
  readonly build: string;
}

/** A job carries the recording itself, and has no place for a path or for code. */
export interface JobData {
  readonly bytes: string;
  readonly sidecar?: string;
  readonly checks: string;
}

/** One run of a sweep: its seed, settings and ticks. */
export interface SweepJobData {
  readonly run: string;
}

export const PREFIX = "retick";
export const MAX_JOB_BYTES = 16 * 2 ** 20;
/** How long a finished job stays if no batch collects it. */
export const KEEP_SECONDS = 600;

/** Each build has its own queue, so a worker never gets a job that is meant for other code. */
export const queueName = ({ build }: Build): string => `verify-${build}`;

/** It exists while a worker serves the build. Listing clients takes a right that managed hosts deny. */
export const presenceKey = (build: Build): string => `${PREFIX}:${queueName(build)}:served`;

const toText = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

/** BullMQ ignores an id that it has, so sending a job again does no harm. */
export const idOf = (data: JobData | SweepJobData): string => `sha256-${digestOf(JSON.stringify(data))}`;

export function encodeJob({ bytes, sidecar, checks }: BytesTask): { id: string; data: JobData } {
  const data = { bytes: toText(bytes), sidecar: sidecar && toText(sidecar), checks: encodeExact(checksOf(checks)) };
  return { id: idOf(data), data };
}

export function decodeJob({ bytes, sidecar, checks }: JobData): BytesTask {
  return {
    bytes: Buffer.from(bytes, "base64"),
    sidecar: sidecar === undefined ? undefined : Buffer.from(sidecar, "base64"),
    checks: checksOf(decodeExact(checks)),
  };
}
