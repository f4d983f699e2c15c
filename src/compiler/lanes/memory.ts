// Loads and stores in lanes. A row's stores wait for its end, so that a group that gives up has changed nothing.

import { i32 } from "../ir/builder.ts";
import type { Access, Node, Region, Type } from "../ir/node.ts";
import { Variable } from "../rows/variable.ts";
import { EACH_LANE, isWide, ONES, vectors, ZEROS, type Lanes, type Vectors } from "./vectors.ts";

/** A lane that is not running may point a little before its region, which as an unsigned address is far beyond it. */
const BIAS = 32;

const bytesOf = ({ type }: Access): number => Number(type.slice(1)) / 8;
export const isContiguous = (access: Access, address: Lanes): address is Lanes & { kind: "scalar" } =>
  address.kind === "scalar" &&
  address.step === bytesOf(access) &&
  (access.region.base !== undefined || access.region.data !== undefined);

/** What the stores to one place have left for the row's end. */
interface Pending {
  readonly access: Access;
  readonly type: Type;
  readonly mask: Variable;
  readonly parts: readonly Variable[];
  /** One scalar if the lanes' places follow one another. */
  readonly address: Variable;
  readonly step: number | undefined;
  /** Whether the first store runs in every lane and on every path. */
  readonly isWhole: boolean;
}

export class LaneMemory {
  readonly #vectors: Vectors;
  readonly #pending = new Map<Region, Map<number, Pending>>();
  readonly #kept = new Set<Region>();

  constructor(vectors: Vectors) {
    this.#vectors = vectors;
  }

  #biased(access: Access, address: Node, type: Access["type"], offset = 0): [Access, Node] {
    if (access.isSafe) return [{ ...access, type, offset: access.offset + offset }, address];
    return [
      { ...access, type, offset: access.offset + offset - BIAS },
      this.#vectors.out.op("i32.add", address, i32(BIAS)),
    ];
  }

  #loadRun(access: Access, address: Node): Node[] {
    const { out } = this.#vectors;
    const bytes = bytesOf(access);
    if (bytes >= 4)
      return (bytes === 8 ? [0, 16] : [0]).map((offset) =>
        out.load("v128", ...this.#biased(access, address, "v128", offset)),
      );
    const [type, sign] = [bytes === 1 ? "i32" : "i64", access.type[0] === "i" ? "s" : "u"] as const;
    const packed = out.op(
      `${type}x${bytes === 1 ? 4 : 2}.splat`,
      out.load(type, ...this.#biased(access, address, type)),
    );
    return [
      out.op(`i32x4.extend_low_i16x8_${sign}`, bytes === 1 ? out.op(`i16x8.extend_low_i8x16_${sign}`, packed) : packed),
    ];
  }

  #storeRun(access: Access, address: Node, parts: readonly Node[]): void {
    const v = this.#vectors;
    const bytes = bytesOf(access);
    if (bytes >= 4)
      return parts.forEach((part, at) => v.out.store(...this.#biased(access, address, "v128", at * 16), part));
    const low = Array.from({ length: 16 }, (_, at) => (Math.floor(at / bytes) % 4) * 4 + (at % bytes));
    const type = bytes === 1 ? "i32" : "i64";
    v.out.store(...this.#biased(access, address, type), v.lane(type, [v.shuffle(parts[0], parts[0], low)], 0));
  }

  load({ access: given, type }: Node, address: Lanes, mask: Node): Lanes {
    const [v, access] = [this.#vectors, given as Access];
    const gather = (): readonly Node[] => {
      const addresses = [v.both(mask, v.partsOf(address)[0])];
      return v.partsOf(
        v.fromLanes(
          EACH_LANE.map((lane) => v.out.load(type, { ...access, isSafe: false }, v.lane("i32", addresses, lane))),
        ),
      );
    };
    const loaded = isContiguous(access, address) ? this.#loadRun(access, address.node) : gather();
    const pending = this.#pending.get(access.region)?.get(access.offset);
    if (!pending) return vectors(...loaded);
    return vectors(...v.blend(pending.isWhole ? ONES : pending.mask.get(v.out), this.#asStored(pending), loaded));
  }

  /** A narrow column keeps only the low bits. */
  #asStored({ access, parts }: Pending): Node[] {
    const { out } = this.#vectors;
    const spare = i32(32 - bytesOf(access) * 8);
    const cut = (part: Node): Node =>
      out.op(`i32x4.shr_${access.type[0] === "i" ? "s" : "u"}`, out.op("i32x4.shl", part, spare), spare);
    return parts.map((part) => (bytesOf(access) < 4 ? cut(part.get(out)) : part.get(out)));
  }

  keep({ access }: Node): void {
    this.#kept.add((access as Access).region);
  }

  /** `isCertain` says that no path skips it. */
  store({ access: given, args }: Node, address: Lanes, value: Lanes, mask: Node, isCertain: boolean): void {
    const [v, access, { type }] = [this.#vectors, given as Access, args[1]];
    const { out } = v;
    const byOffset = this.#pending.get(access.region) ?? new Map<number, Pending>();
    this.#pending.set(access.region, byOffset);
    const earlier = byOffset.get(access.offset);
    const step = isContiguous(access, address) ? address.step : undefined;
    const pending = earlier ?? {
      ...{ access, type, step, isWhole: isCertain && mask === ONES, mask: new Variable("v128") },
      ...{
        parts: (isWide(type) ? [0, 1] : [0]).map(() => new Variable("v128")),
        address: new Variable(step ? "i32" : "v128"),
      },
    };
    byOffset.set(access.offset, pending);
    const parts = earlier
      ? v.blend(
          mask,
          v.partsOf(value),
          pending.parts.map((part) => part.get(out)),
        )
      : v.partsOf(value);
    pending.parts.forEach((part, at) => part.set(out, parts[at]));
    pending.mask.set(out, earlier ? out.op("v128.or", pending.mask.get(out), mask) : mask);
    if (pending.step && address.kind === "scalar") pending.address.set(out, address.node);
    else
      pending.address.set(
        out,
        earlier ? v.blend(mask, v.partsOf(address), [pending.address.get(out)])[0] : v.partsOf(address)[0],
      );
  }

  get #all(): Pending[] {
    return [...this.#pending.values()].flatMap((byOffset) => [...byOffset.values()]);
  }

  /** The code for a group's start. */
  reset(): void {
    for (const { mask } of this.#all) mask.set(this.#vectors.out, ZEROS);
  }

  commit(): void {
    const v = this.#vectors;
    const { out } = v;
    for (const pending of this.#all) {
      const { access, type, step, isWhole } = pending;
      const [mask, address, parts] = [
        isWhole ? ONES : pending.mask.get(out),
        pending.address.get(out),
        pending.parts.map((part) => part.get(out)),
      ];
      const isKept = this.#kept.has(access.region);
      if (step && !isKept) {
        const write = (): void =>
          this.#storeRun(access, address, isWhole ? parts : v.blend(mask, parts, this.#loadRun(access, address)));
        if (isWhole) write();
        else out.when(out.op("v128.any_true", mask), write);
        continue;
      }
      for (const lane of EACH_LANE) {
        out.when(isWhole ? i32(1) : v.lane("i32", [mask], lane), () => {
          const own = step ? out.op("i32.add", address, i32(lane * step)) : v.lane("i32", [address], lane);
          if (isKept) out.node("keep", "none", [own], { access });
          out.store(access, own, v.lane(type, parts, lane));
        });
      }
    }
  }
}
