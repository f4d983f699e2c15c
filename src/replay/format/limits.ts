import { RetickError, show, unknownName } from "../../errors.ts";

/** What a file may ask of its reader. Each is checked before anything of that size is made. */
export interface Limits {
  /** The declared capacities of all kinds together. */
  readonly entities: number;
  /** The last tick. */
  readonly ticks: number;
  readonly chunks: number;
  /** One chunk, decompressed. */
  readonly chunkBytes: number;
  /** The text and tables of one chunk, beyond 128 times its stored size. */
  readonly decodedBytes: number;
  /** All chunks together, decompressed. */
  readonly unpackedBytes: number;
  readonly fileBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  entities: 8_000_000,
  ticks: 100_000_000,
  chunks: 4_000_000,
  chunkBytes: 512 * 2 ** 20,
  decodedBytes: 4 * 2 ** 20,
  unpackedBytes: 16 * 2 ** 30,
  fileBytes: 2 ** 31 - 1,
};

const UNITS: Readonly<Record<keyof Limits, string>> = {
  entities: "entities",
  ticks: "ticks",
  chunks: "chunks",
  chunkBytes: "bytes in one chunk",
  decodedBytes: "more bytes of text and tables than a chunk's size accounts for",
  unpackedBytes: "bytes once decompressed",
  fileBytes: "bytes",
};

export function resolveLimits(given: Partial<Limits> = {}): Limits {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!(name in UNITS)) throw new RetickError("usage", unknownName("limit", name, Object.keys(UNITS)));
    if (!(value >= 0)) throw new RetickError("usage", `The limit "${name}" must be 0 or more, not ${show(value)}.`);
  }
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(entries) };
}

export function checkLimit(limits: Limits, name: keyof Limits, amount: number): void {
  if (amount <= limits[name]) return;
  const message = `The file asks for ${amount} ${UNITS[name]}, and the limit is ${limits[name]}.`;
  throw new RetickError("limit", `${message} If you trust it, raise \`limits.${name}\`.`);
}
