// Seeded changes that a forger could make: each leaves the checksums right.

import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { RetickError } from "retick";
import { expect } from "vitest";
import { forge } from "../replay/support.ts";

/** Other seeds and more runs, for a longer hunt. */
const { MUTATION_SEED = 20, MUTATION_SCALE = 1 } = process.env;

export const forAll = (runs, property) =>
  fc.assert(property, { seed: Number(MUTATION_SEED), numRuns: runs * Number(MUTATION_SCALE) });

/** Stands for what was refused on purpose. Any other error fails the test. */
export function refused(error) {
  expect(error).toBeInstanceOf(RetickError);
  return undefined;
}

export function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    return refused(error);
  }
}

const word = fc.constantFrom(0, 1, 4, 255, 0xffff, 0x7fffffff, 0x80000000, 0xfffffffc, 0xffffffff);
export const place = fc.noBias(fc.nat());

const edit = fc.record({
  chunk: fc.nat(),
  at: place,
  kind: fc.constantFrom("byte", "byte", "byte", "word", "word", "packed", "cut", "tick", "drop", "copy"),
  value: fc.oneof(word, fc.nat(255)),
});

function apply({ chunks }, { chunk: nth, at, kind, value }) {
  const index = nth % chunks.length;
  const chunk = chunks[index];
  if (kind === "drop") return chunks.splice(index, 1);
  if (kind === "copy") return chunks.splice(at % chunks.length, 0, { ...chunk });
  if (kind === "tick") return (chunk.tick = value);
  if (kind !== "packed" && !chunk.isBroken && chunk.body.length < chunk.size) chunk.body = inflateRawSync(chunk.body);
  chunk.isBroken = true;
  if (kind === "cut") chunk.size = (chunk.body = chunk.body.subarray(0, at % (chunk.body.length + 1))).length;
  else if (kind !== "word" || chunk.body.length < 8) chunk.body[at % chunk.body.length] = value;
  else chunk.body.writeUInt32LE(value, (at % (chunk.body.length - 4)) & ~3);
}

/** A recording, a sidecar or a binary save, with up to three edits. */
export const forgeriesOf = (original) =>
  fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => forge(original, (file) => edits.forEach((one) => apply(file, one))));

function replace(node, [step, ...rest], value) {
  const keys = Object.keys(node);
  const key = keys[step % keys.length];
  if (rest.length > 0 && typeof node[key] === "object" && node[key] !== null) replace(node[key], rest, value);
  else node[key] = value;
}

/** Each gives a copy of some JSON with one member replaced or removed. */
export const jsonEdits = fc
  .tuple(
    fc.array(place, { minLength: 1, maxLength: 4 }),
    fc.oneof(fc.jsonValue(), word, fc.nat(9), fc.constant(undefined)),
  )
  .map(([steps, value]) => (document) => {
    const copy = structuredClone(document);
    replace(copy, steps, value);
    return JSON.parse(JSON.stringify(copy));
  });
