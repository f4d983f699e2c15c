import { HEADER, WORKSPACE_BYTES } from "../memory/abi.ts";
import type { WorldMemory } from "../memory/world-memory.ts";

/** Names what a hash covers and how, so that a recording made under another scheme is told apart. */
export const HASH_SCHEMES = { columns: "xxh3-64-columns-1", paged: "xxh3-64-pages-1" } as const;

const STRIPE_BYTES = 64;
const PIECE_BYTES = WORKSPACE_BYTES / 2;

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const wordToHex = (word: number): string =>
  HEX[word >>> 24] + HEX[(word >>> 16) & 0xff] + HEX[(word >>> 8) & 0xff] + HEX[word & 0xff];

export const hashToHex = (low: number, high: number): string => wordToHex(high) + wordToHex(low);

export function readHash({ words, header }: WorldMemory, member: number): string {
  return hashToHex(words[header + member], words[header + member + 1]);
}

export function writeHash({ words, header }: WorldMemory, member: number, hex: string): void {
  words[header + member] = parseInt(hex.slice(8), 16);
  words[header + member + 1] = parseInt(hex.slice(0, 8), 16);
}

/** XXH3-64 of bytes that lie outside the world's memory, passed through its workspace piece by piece. */
export function digestOf({ core, bytes: all, layout }: WorldMemory, bytes: Uint8Array): bigint {
  const state = layout.workspace;
  const data = state + 2 * STRIPE_BYTES;
  if (bytes.length <= PIECE_BYTES) {
    all.set(bytes, data);
    return core.xxh3(state, data, bytes.length);
  }
  core.xxh3Begin(state);
  let at = 0;
  for (; at + PIECE_BYTES < bytes.length; at += PIECE_BYTES) {
    all.set(bytes.subarray(at, at + PIECE_BYTES), data);
    core.xxh3Blocks(state, data, PIECE_BYTES);
  }
  // The last stripe may reach back into the piece before.
  all.set(bytes.subarray(at - STRIPE_BYTES), data - STRIPE_BYTES);
  return core.xxh3End(state, data, bytes.length - at, bytes.length);
}

/** By the paged scheme if a pager is given, and otherwise by columns. A NaN is an error. */
export function hashState(memory: WorldMemory, custom: readonly Uint8Array[], pager?: number): string {
  const { words, header, view, layout } = memory;
  const customDigests = words[header + HEADER.digests] + (pager ? 1 : layout.state.extents.length) * 8;
  custom.forEach((bytes, index) => view.setBigInt64(customDigests + index * 8, digestOf(memory, bytes), true));
  if (pager) memory.core.hashPages(pager, custom.length);
  else memory.core.hashState(memory.context, custom.length);
  return readHash(memory, HEADER.stateHash);
}
