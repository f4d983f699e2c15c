// The built-in functions whose results differ between runs or engines, and chances too small for their draw.

import { FLOAT_STEPS, Sampler } from "../../math/rng/sampler.ts";
import { finding, type Finding } from "./finding.ts";

export interface Hazard {
  readonly kind: "random" | "clock" | "math" | "locale" | "async" | "chance";
  /** As code spells it. */
  readonly name: string;
}

interface Builtin extends Hazard {
  readonly owner: Record<string, unknown>;
  readonly member: string;
}

// prettier-ignore
const UNSTABLE_MATH = [
  "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "exp", "expm1", "hypot", "log",
  "log10", "log1p", "log2", "pow", "sin", "sinh", "tan", "tanh",
];

const NAMES: Readonly<Record<Exclude<Hazard["kind"], "chance">, readonly string[]>> = {
  math: UNSTABLE_MATH.map((member) => `Math.${member}`),
  random: ["Math.random", "crypto.getRandomValues", "crypto.randomUUID"],
  clock: ["Date.now", "performance.now", "process.hrtime", "process.uptime"],
  locale: ["Collator", "NumberFormat", "DateTimeFormat", "PluralRules", "ListFormat", "Segmenter"].map(
    (name) => `Intl.${name}`,
  ),
  async: ["setTimeout", "setInterval", "setImmediate", "queueMicrotask", "fetch", "Promise.resolve", "Promise.all"],
};

const TIME_ZONE = /^(get(FullYear|Month|Date|Day|Hours|Minutes|TimezoneOffset)|to(Date|Time)String)$/;
const LOCALE = /^(toLocale|localeCompare)/;

/** Code may spell their owner in any way, so they are known by their own name. */
function methods(): Builtin[] {
  const owners = [String, Number, BigInt, Array, Date].map(({ prototype }) => prototype as unknown as Builtin["owner"]);
  return owners.flatMap((owner) =>
    Object.getOwnPropertyNames(owner)
      .filter((member) => LOCALE.test(member) || TIME_ZONE.test(member))
      .map((member): Builtin => ({
        kind: "locale",
        name: `${LOCALE.test(member) ? "" : "a date's "}${member}()`,
        owner,
        member,
      })),
  );
}

export const POWER: Hazard = { kind: "math", name: "**" };
export const ASYNC: Hazard = { kind: "async", name: "an async function" };
export const NEW_DATE: Hazard = { kind: "clock", name: "new Date()" };
const TINY_CHANCE: Hazard = { kind: "chance", name: "chance() with a tiny probability" };
/** A chance that its rounding raises by more than this factor is reported. */
const TOLERATED_EXCESS = 1.01;

/** Those that this engine has. */
export function builtins(): Builtin[] {
  const globals = globalThis as unknown as Record<string, Builtin["owner"] | undefined>;
  const named = Object.entries(NAMES).flatMap(([kind, names]) =>
    names.flatMap((name) => {
      const [member, global = "globalThis"] = name.split(".").reverse();
      const owner = globals[global];
      return owner?.[member] ? { kind: kind as Hazard["kind"], name, owner, member } : [];
    }),
  );
  return [...named, ...methods()];
}

const EFFECTS = {
  math: "differs between JavaScript engines",
  random: "no seed controls",
  clock: "reads a clock",
  locale: "depends on the machine's locale or time zone",
  async: "does its work after the tick has ended",
  chance: "it rounds up to a multiple of 2^-24, and so succeeds too often",
};

export function hazardFinding({ kind, name }: Hazard, system: string, where: string, tick: number | null): Finding {
  return finding(kind, system, `It uses ${name}${where}, which ${EFFECTS[kind]}.`, { tick });
}

export function replace(owner: object, member: string, value: unknown): () => void {
  const own = Object.getOwnPropertyDescriptor(owner, member);
  Object.defineProperty(owner, member, { value, configurable: true, writable: true });
  return () => void (own ? Object.defineProperty(owner, member, own) : Reflect.deleteProperty(owner, member));
}

/** Tells `note` of each call to one of them while `work` runs. The calls still give their results. */
export function withTraps<Value>(note: (hazard: Hazard) => void, work: () => Value): Value {
  const undo = builtins().map((builtin) => {
    const apply: ProxyHandler<() => void>["apply"] = (target, self, values) => (
      note(builtin),
      Reflect.apply(target, self, values)
    );
    const construct: ProxyHandler<() => void>["construct"] = (target, values) => (
      note(builtin),
      Reflect.construct(target, values)
    );
    return replace(
      builtin.owner,
      builtin.member,
      new Proxy(builtin.owner[builtin.member] as () => void, { apply, construct }),
    );
  });
  const date = new Proxy(Date, {
    apply: (target) => (note(NEW_DATE), target()),
    construct: (target, values, subclass) => (
      values.length === 0 && note(NEW_DATE),
      Reflect.construct(target, values, subclass)
    ),
  });
  undo.push(replace(globalThis, "Date", date));
  const { chance } = Sampler.prototype;
  undo.push(
    replace(Sampler.prototype, "chance", function (this: Sampler, p: number): boolean {
      if (p > 0 && Math.ceil(p * FLOAT_STEPS) > p * FLOAT_STEPS * TOLERATED_EXCESS) note(TINY_CHANCE);
      return chance.call(this, p);
    }),
  );
  try {
    return work();
  } finally {
    for (const restore of undo) restore();
  }
}
