// Which of the values that loading made stay as they are, and so are constants.

import { Field } from "../../ecs/schema/fields.ts";
import type { Definition } from "../../sim/definition.ts";
import { contentsOf, FOREIGN, isBuiltin, isThing, WORLD, type Change, type Thing } from "./heap-graph.ts";
import { PointsTo } from "./points-to.ts";
import type { LiveFunction, Reflection } from "./reflection.ts";
import { handoversIn } from "./timing.ts";

export { ANY_KEY } from "./heap-graph.ts";

/** A function that the engine or the host calls. */
export interface Root {
  /** A step's name, or what else the function is. */
  readonly name: string;
  readonly func: unknown;
  readonly self?: object;
  /** Its arguments and its result belong to the host. */
  readonly isForeign?: boolean;
}

export function rootsOf({ behaviour, systems, schema }: Definition, prefix = ""): Root[] {
  const { actions = {}, migrations = {}, older = [], measures = {} } = behaviour;
  const own = (name: string, self: object, ...keys: string[]): Root[] =>
    keys.map((key) => ({ name: prefix + name, self, func: Reflect.get(self, key) }));
  const foreign = (roots: Root[]): Root[] => roots.map((root) => ({ ...root, isForeign: true }));
  return [
    ...["setup", "done", "result", "bot", "observe"].flatMap((name) => own(name, behaviour, name)),
    ...systems.flatMap((system) => own(`system:${system.name}`, system, "run", "when")),
    ...Object.entries(actions).flatMap(([type, spec]) => own(`action:${type}`, spec, "check", "apply")),
    ...Object.keys(measures).flatMap((name) => own(`measure:${name}`, measures, name)),
    ...foreign(own("a migration", migrations, ...Object.keys(migrations))),
    ...Object.entries(schema.state).flatMap(([name, slot]) =>
      foreign(own(`state:${name}`, slot, "create", "save", "load")),
    ),
    ...(older as Definition[]).flatMap((rules) => rootsOf(rules, "older ")),
  ];
}

const isDeclaration = (value: object): boolean => value instanceof Field || "schema" in value;

export class Changes {
  readonly #analysis: PointsTo;
  readonly #reflection: Reflection;
  readonly #roots: Root[];
  readonly #exported = new Map<unknown, string>();

  /** `exports` are all that a host can reach besides the definition. */
  constructor(reflection: Reflection, definition: Definition, exports: Readonly<Record<string, unknown>>) {
    const analysis = (this.#analysis = new PointsTo(reflection));
    const { heap } = analysis;
    this.#reflection = reflection;
    this.#roots = [...rootsOf(definition), ...this.#expose(exports)];
    const scripts = reflection.userScripts.filter(({ isEngine }) => !isEngine);
    const handovers = scripts.flatMap((script) => handoversIn(script, scripts));
    const shown = new Set<Thing>();
    analysis.solve(() => {
      for (const { name, func, self, isForeign } of this.#roots) {
        if (typeof func !== "function") continue;
        const results = analysis.call([func], {
          self: self ? [self] : [FOREIGN],
          args: [],
          anyArg: isForeign ? [FOREIGN, WORLD] : [WORLD],
        });
        if (isForeign) heap.escape(results);
        else if (/^(older )?(result|bot)$/.test(name)) heap.flow(shown, results);
      }
      for (const handover of handovers) analysis.handOver(handover, scripts);
    });
    for (const thing of shown) {
      const change = thing !== WORLD && heap.changes.get(thing);
      if (change) change.escapes = true;
      heap.flow(shown, heap.heldBy(thing));
    }
  }

  /** Notes all that the exports lead to, and gives the functions among it. */
  #expose(exports: Readonly<Record<string, unknown>>): Root[] {
    const roots: Root[] = [];
    const seen = new Map(Object.entries(exports).map(([name, value]) => [value, name]));
    for (const [value, name] of seen) {
      if (!isThing(value) || isDeclaration(value) || isBuiltin(value)) continue;
      if (typeof value === "function") roots.push({ name: `the export ${name}`, func: value, isForeign: true });
      if (!Object.isFrozen(value) || value instanceof Map || value instanceof Set) this.#exported.set(value, name);
      for (const func of this.#analysis.heap.methodsOf(value))
        roots.push({
          name: `the export ${name}`,
          func,
          self: typeof value === "object" ? value : undefined,
          isForeign: true,
        });
      for (const part of contentsOf(value, this.#reflection)) if (!seen.has(part)) seen.set(part, name);
    }
    return roots;
  }

  /** Undefined for a value that no code changes. */
  of(value: unknown): Change | undefined {
    return this.#analysis.heap.changes.get(value as object);
  }

  /** The export through which a program could change a value. */
  exportOf(value: unknown): string | undefined {
    return this.#exported.get(value);
  }

  /** The object whose field an arrow function was made for, which is its `this`. */
  holderOf({ value, script, node }: LiveFunction): object | undefined {
    let parent = script.parentOf(node);
    if (parent?.type === "CallExpression" && script.textOf(parent.callee) === "__name")
      parent = script.parentOf(parent);
    const isField =
      (parent?.type === "PropertyDefinition" && !parent.static) ||
      (parent?.type === "AssignmentExpression" && /^this\.#?\w+$/.test(script.textOf(parent.left)));
    const type = isField && script.classAround(node);
    const holders = type ? this.#reflection.instancesOf(script, type) : [];
    const [only, other] = holders.filter((each) => contentsOf(each, this.#reflection).includes(value));
    return other ? undefined : only;
  }

  #reaches(start: unknown, holders: readonly object[]): boolean {
    return this.#analysis.reachedFrom(start).some(({ touched }) => holders.some((holder) => touched.has(holder)));
  }

  /** The names of the roots that reach an object or a variable. */
  usersOf(buffer: object): string[] {
    const holders = this.#analysis.heap.holdersOf(buffer);
    const roots = [...this.#roots, ...[...this.#analysis.outsiders].map((func) => ({ name: "a callback", func }))];
    return [...new Set(roots.filter(({ func }) => this.#reaches(func, holders)).map(({ name }) => name))];
  }
}
