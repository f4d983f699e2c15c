import { refuseBound, Stream } from "./stream.ts";
import { INCREMENT, WORD_RANGE, write128 } from "./words.ts";

const { imul } = Math;

export const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
const [M0, M1, M2, M3] = [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asUintN(32, MULTIPLIER >> shift)));

const LARGEST_BOUND = Number.MAX_SAFE_INTEGER + 1;

/** PCG's canonical seeding. */
export function seedPcg64(words: Uint32Array, initialState: bigint, sequence: bigint): void {
  const increment = (sequence << 1n) | 1n;
  write128(words, 0, (increment + initialState) * MULTIPLIER + increment);
  write128(words, INCREMENT, increment);
}

/** A double holds a column's sum to within 2^16, so once the exact low word is taken away, rounding gives the carry. */
function carryOf(roughSum: number, lowWord: number): number {
  return Math.floor((roughSum - lowWord) / WORD_RANGE + 0.5);
}

/** PCG XSL RR 128/64, as in numpy. It multiplies in 32-bit limbs, because every BigInt is an allocation. */
export class Pcg64 extends Stream<"pcg64"> {
  readonly algorithm = "pcg64";

  next(): bigint {
    this.step();
    return (BigInt(this.outputWord(32)) << 32n) | BigInt(this.outputWord(0));
  }

  override below(n: number): number {
    if (!Number.isInteger(n) || n <= WORD_RANGE) return super.below(n);
    if (n > LARGEST_BOUND) refuseBound(n, 53);
    const spareBits = Math.clz32((n - 1) / WORD_RANGE);
    for (;;) {
      this.step();
      const value = this.outputWord(32) * (1 << (32 - spareBits)) + (this.outputWord(0) >>> spareBits);
      if (value < n) return value;
    }
  }

  protected bits(count: number): number {
    this.step();
    return count === 0 ? 0 : this.outputWord(32) >>> (32 - count);
  }

  protected canReach(words: readonly number[]): boolean {
    return (words[INCREMENT] & 1) === 1;
  }

  private step(): void {
    this.beginDraw();
    const { words } = this;
    const s0 = words[0];
    const s1 = words[1];
    const s2 = words[2];
    let carry = words[INCREMENT];
    words[0] = imul(s0, M0) + carry;
    carry = carryOf(s0 * M0 + carry, words[0]) + words[INCREMENT + 1];
    words[1] = imul(s0, M1) + imul(s1, M0) + carry;
    carry = carryOf(s0 * M1 + s1 * M0 + carry, words[1]) + words[INCREMENT + 2];
    words[2] = imul(s0, M2) + imul(s1, M1) + imul(s2, M0) + carry;
    carry = carryOf(s0 * M2 + s1 * M1 + s2 * M0 + carry, words[2]) + words[INCREMENT + 3];
    words[3] = imul(s0, M3) + imul(s1, M2) + imul(s2, M1) + imul(words[3], M0) + carry;
  }

  /** The 32 bits from bit `from` of the output: the state's halves, xored, rotated right by its top six bits. */
  private outputWord(from: number): number {
    const { words } = this;
    const rotation = (words[3] >>> 26) + from;
    const half = (rotation >>> 5) & 1;
    const lower = words[half] ^ words[half + 2];
    const upper = words[1 - half] ^ words[3 - half];
    const shift = rotation & 31;
    return ((lower >>> shift) | ((upper << 1) << (31 - shift))) >>> 0;
  }
}
