// Builds and runs the C ports of bench/native. Each starts from a session's state and must end on the same bytes.

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Session } from "retick";
import { inCheckout } from "./checkout.ts";

interface Port {
  readonly settings: readonly string[];
  /** Paths into the world, in the order that the port reads them. */
  readonly state: readonly string[];
}

const columns = (fields: string, ...components: string[]): string[] =>
  components.flatMap((component) => [...fields].map((field) => `${component}.${field}`));

export const PORTS: Readonly<Record<string, Port>> = {
  sparks: {
    settings: ["count"],
    state: [...columns("xy", "Position", "Velocity"), "Life.left", "Stats.bounces", "rng.fountain"],
  },
  galaxy: { settings: ["count", "softening"], state: [...columns("xyz", "Position", "Velocity"), "Mass.value"] },
  wildfire: { settings: ["side"], state: ["Land.cell", "Land.heat", "Land.burnt", "rng.nature"] },
};

const COMPILER = process.env.CC || "cc";
/** None changes a result: the last three only let loops use vectors. */
const FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd"];
/** SSE4.2, and nothing wider than 128 bits. */
const VECTORS = process.arch === "x64" ? ["-march=x86-64-v2"] : [];
/** A stream's state and increment. Its count of draws follows. */
const PCG_WORDS = 8;

export const hasCCompiler = (): boolean => spawnSync(COMPILER, ["--version"]).status === 0;

export function stateOf(name: string, { world }: Session): Buffer {
  const parts = PORTS[name].state.map((path): ArrayBufferView => {
    const value = path.split(".").reduce((holder, key) => Reflect.get(holder, key), world as object);
    if (typeof value === "number") return Uint32Array.of(value);
    if (!ArrayBuffer.isView(value))
      return Uint32Array.from((value as { save(): { words: number[] } }).save().words.slice(0, PCG_WORDS));
    // A column is padded past its kind's last slot.
    const [kind] = Object.values(world.kinds);
    return kind ? (value as Float32Array).subarray(0, kind.capacity) : value;
  });
  return Buffer.concat(parts.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength)));
}

/** Gives the median milliseconds of a tick. `ended` is a session that has run those ticks from `start`. */
type TimePort = (start: Buffer, ticks: number, ended: Session) => number;

export function buildPort(name: string, folder: string): TimePort {
  const program = join(folder, name);
  execFileSync(COMPILER, [...FLAGS, ...VECTORS, inCheckout(`bench/native/${name}.c`), "-o", program, "-lm"]);
  return (start, ticks, ended) => {
    const settings = PORTS[name].settings.map((setting) => Reflect.get(ended.settings, setting));
    const output = execFileSync(program, [ticks, ended.world.dt, ...settings].map(String), {
      input: start,
      maxBuffer: 2 * start.length,
    });
    if (!output.subarray(0, start.length).equals(stateOf(name, ended)))
      throw new Error(`The C port of ${name} ends on another state than retick.`);
    return output.readDoubleLE(start.length);
  };
}
