// A run cannot show `**`, an alias taken at import, or a branch that it never takes. So this reads each system's
// code, and follows the names in it to the helpers and constants that they stand for.

import { basename } from "node:path";
import type { AnyNode } from "acorn";
import type { Finding } from "../../diagnose/check/finding.ts";
import { builtins, hazardFinding, POWER, type Hazard } from "../../diagnose/check/hazards.ts";
import type { Definition } from "../../sim/definition.ts";
import { Closures, type Closure } from "../load/closures.ts";
import { mentionsIn, parseFunction, parseScript, sourcesOf } from "./syntax.ts";

/** What one value uses by itself, and the values that it leads to. */
interface Reading {
  readonly uses: { hazard: Hazard; where: string }[];
  readonly leadsTo: unknown[];
}

const ENGINE = ["math", "wasm", "ecs", "sim", "replay", "saves", "inspect", "net"].map(
  (layer) => new URL(`../../${layer}/`, import.meta.url).pathname,
);
const isTrusted = (url: string): boolean =>
  url.startsWith("node:") || url.includes("/bitecs/") || ENGINE.some((folder) => url.includes(folder));

/** Runs no getter but a module's. */
function memberOf(owner: unknown, name: string): unknown {
  if (Reflect.get(Object(owner), Symbol.toStringTag) === "Module") return Reflect.get(owner as object, name);
  for (let holder = Object(owner); holder !== null; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    if (descriptor) return descriptor.get ?? descriptor.value;
  }
  return undefined;
}

class Scanner {
  readonly #closures: Closures;
  readonly #hazards = new Map<unknown, Hazard>(builtins().map((builtin) => [builtin.owner[builtin.member], builtin]));
  /** Such as `Math`, of which only the members that are read count. */
  readonly #owners = new Set<unknown>([globalThis, ...builtins().map(({ owner }) => owner)]);
  readonly #readings = new Map<unknown, Reading>();
  readonly #scripts = new Map<string, AnyNode | undefined>();

  constructor(closures: Closures) {
    this.#closures = closures;
  }

  usesOf(roots: readonly unknown[]): Reading["uses"] {
    const reached = new Set(roots);
    const uses: Reading["uses"] = [];
    for (const value of reached) {
      if (Object(value) !== value || this.#owners.has(value)) continue;
      const reading = this.#readings.get(value) ?? this.#read(value as object);
      this.#readings.set(value, reading);
      uses.push(...reading.uses);
      for (const next of reading.leadsTo) reached.add(next);
    }
    return uses;
  }

  #read(value: object): Reading {
    const hazard = this.#hazards.get(value);
    if (hazard) return { uses: [{ hazard, where: "" }], leadsTo: [] };
    if (typeof value === "function") return this.#readFunction(value);
    if (ArrayBuffer.isView(value)) return { uses: [], leadsTo: [] };
    const members =
      value instanceof Map || value instanceof Set
        ? [...value.values()]
        : Object.keys(value).map((name) => memberOf(value, name));
    return { uses: [], leadsTo: [...members, memberOf(value, "constructor")] };
  }

  #readFunction(value: object): Reading {
    const closure = this.#closures.of(value);
    const reading: Reading = { uses: [], leadsTo: [closure.target] };
    const text = Function.prototype.toString.call(value);
    const node = isTrusted(closure.url) ? undefined : parseFunction(text);
    if (!node) return reading;
    const file = basename(closure.url);
    const name = memberOf(value, "name");
    const variables = new Set(this.#readCode(node, closure, ` in ${name ? `${name}() of ` : ""}${file}`, reading));
    if (!this.#scripts.has(closure.script)) this.#scripts.set(closure.script, parseScript(closure.script));
    const script = this.#scripts.get(closure.script);
    const position = closure.script.indexOf(text);
    for (const variable of script ? variables : []) {
      for (const source of sourcesOf(script as AnyNode, position, variable)) {
        for (const next of this.#readCode(source, closure, ` for ${variable} in ${file}`, reading)) variables.add(next);
      }
    }
    return reading;
  }

  /** Gives the names that may hold numbers computed earlier. */
  #readCode(node: AnyNode, { scopes }: Closure, where: string, reading: Reading): string[] {
    const { chains, hasPower } = mentionsIn(node);
    if (hasPower) reading.uses.push({ hazard: POWER, where });
    return chains.flatMap(([root, ...members]) => {
      const scope = scopes.find((variables) => root in variables);
      let value: unknown = Reflect.get(scope ?? globalThis, root);
      const isData = typeof value !== "function";
      for (const member of members) {
        const next = memberOf(value, member);
        // A method may use any other member, and an array's method any element.
        if (scope && typeof next === "function" && Reflect.get(Object(value), Symbol.toStringTag) !== "Module")
          reading.leadsTo.push(value);
        if (!this.#hazards.has(value)) value = next;
      }
      const hazard = this.#hazards.get(value);
      if (hazard) reading.uses.push({ hazard, where });
      else if (scope) reading.leadsTo.push(value);
      return isData ? root : [];
    });
  }
}

/** The bot is left out: its inputs are recorded, so it may use anything. */
function partsOf({ systems, behaviour, schema }: Definition): [name: string, roots: unknown[]][] {
  const { setup, done, result, actions = {} } = behaviour;
  return [
    ...Object.entries({ setup, actions, done, result }).map(([name, part]): [string, unknown[]] => [name, [part]]),
    ...systems.map(({ name, run, when }): [string, unknown[]] => [name, [run, when]]),
    ...Object.entries(schema.state).map(([name, slot]): [string, unknown[]] => [`state.${name}`, [slot]]),
  ];
}

/** Gives each part's use of each hazard once, under the hazard's name. */
export function scanCode(definition: Definition): { name: string; finding: Finding }[] {
  const closures = new Closures();
  try {
    const scanner = new Scanner(closures);
    return partsOf(definition).flatMap(([system, roots]) => {
      const first = new Map(
        scanner
          .usesOf(roots)
          .reverse()
          .map((use) => [use.hazard.name, use]),
      );
      return [...first]
        .reverse()
        .map(([name, { hazard, where }]) => ({ name, finding: hazardFinding(hazard, system, where, null) }));
    });
  } finally {
    closures.close();
  }
}
