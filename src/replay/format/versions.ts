import { RetickError } from "../../errors.ts";
import type { JsonObject } from "./json.ts";
import { stepsBetween, type Chain } from "./upgrade.ts";
import type { Chunk } from "./chunks.ts";

/** Of recordings, sidecars and both forms of save. Raising it takes a step in each chain below. */
export const FORMAT_VERSION = 1;

export const CHUNK_MIGRATIONS: Chain<(chunks: Chunk[]) => Chunk[]> = {};
export const DOCUMENT_MIGRATIONS: Chain<(document: JsonObject) => JsonObject> = {};

/** Gives the function that brings what a file of this version holds up to date. */
export function upgraderFor<Content>(
  version: number,
  chain: Chain<(content: Content) => Content>,
): (content: Content) => Content {
  const steps = stepsBetween(chain, version, FORMAT_VERSION);
  if (steps) return (content) => steps.reduce((upgraded, step) => step(upgraded), content);
  if (version < FORMAT_VERSION) throw new RetickError("corrupt", `There has never been a format version ${version}.`);
  const message = `The file has format version ${version}, and this retick reads up to ${FORMAT_VERSION}.`;
  throw new RetickError("incompatible", `${message} Update retick.`);
}
