// Which of the values that loading made stay as they are, and so are constants.

import { Field } from "../../ecs/schema/fields.ts";
import type { Definition } from "../../sim/definition.ts";
import { contentsOf, FOREIGN, isThing, WORLD, type Change } from "./heap-graph.ts";
import { PointsTo, type Code } from "./points-to.ts";
import type { Reflection } from "./reflection.ts";

export { ANY_KEY } from "./heap-graph.ts";

/** A function that the engine or the host calls. */
interface Root {
  /** A step's name, or what else the function is. */
  readonly name: string;
  readonly func: unknown;
  readonly self?: object;
  /** Its arguments and its result belong to the host. */
  readonly isForeign?: boolean;
}

function rootsOf({ behaviour, systems, schema }: Definition, prefix = ""): Root[] {
  const { actions = {}, migrations = {}, older = [] } = behaviour;
  const own = (name: string, self: object, ...keys: string[]): Root[] =>
    keys.map((key) => ({ name: prefix + name, self, func: Reflect.get(self, key) }));
  const foreign = (roots: Root[]): Root[] => roots.map((root) => ({ ...root, isForeign: true }));
  return [
    ...["setup", "done", "result", "bot"].flatMap((name) => own(name, behaviour, name)),
    ...systems.flatMap((system) => own(`system:${system.name}`, system, "run", "when")),
    ...Object.entries(actions).flatMap(([type, spec]) => own(`action:${type}`, spec, "check", "apply")),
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
  readonly #roots: Root[];
  readonly #exported = new Map<unknown, string>();

  /** `exports` are all that a host can reach besides the definition. */
  constructor(reflection: Reflection, definition: Definition, exports: Readonly<Record<string, unknown>>) {
    const analysis = (this.#analysis = new PointsTo(reflection));
    this.#roots = rootsOf(definition);
    const seen = new Map(Object.entries(exports).map(([name, value]) => [value, name]));
    for (const [value, name] of seen) {
      if (!isThing(value) || isDeclaration(value)) continue;
      if (typeof value === "function") this.#roots.push({ name: `the export ${name}`, func: value, isForeign: true });
      else if (!Object.isFrozen(value) || value instanceof Map || value instanceof Set) this.#exported.set(value, name);
      for (const part of contentsOf(value, reflection)) if (!seen.has(part)) seen.set(part, name);
    }
    analysis.solve(() => {
      for (const { func, self, isForeign } of this.#roots) {
        if (typeof func !== "function") continue;
        const results = analysis.call([func], {
          self: self ? [self] : [FOREIGN],
          args: [],
          anyArg: isForeign ? [FOREIGN, WORLD] : [WORLD],
        });
        if (isForeign) analysis.heap.escape(results);
      }
    });
  }

  /** Undefined for a value that no code changes. */
  of(value: unknown): Change | undefined {
    return this.#analysis.heap.changes.get(value as object);
  }

  /** The export through which a program could change a value. */
  exportOf(value: unknown): string | undefined {
    return this.#exported.get(value);
  }

  /** The names of the roots that reach an object or a variable. */
  usersOf(buffer: object): string[] {
    const reaches = ({ func }: Root): boolean => {
      const codes = new Set<Code | undefined>(typeof func === "function" ? [this.#analysis.codeOf(func)] : []);
      for (const code of codes) for (const callee of code?.callees ?? []) codes.add(callee);
      return [...codes].some((code) => code?.touched.has(buffer));
    };
    return [...new Set(this.#roots.filter(reaches).map(({ name }) => name))];
  }
}
