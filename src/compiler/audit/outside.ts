// What steps write outside the world, and the means to put it back as it was when the check began.

import { basename } from "node:path";
import { types } from "node:util";
import type { Outside, Written } from "../../diagnose/check/outside-state.ts";
import type { Place } from "../ir/node.ts";
import type { Thing } from "../load/heap-graph.ts";
import type { Code, PointsTo } from "../load/points-to.ts";
import type { Reflection } from "../load/reflection.ts";
import type { Variable } from "../load/script.ts";
import { laterWriteOf } from "../load/timing.ts";
import { capturedBy, isTrusted, type Steps } from "./steps.ts";

/** An object or a variable. */
interface Cell extends Omit<Written, "hasGrown"> {
  /** A shallow copy, as pairs of key and value. */
  read(): ArrayLike<unknown>;
  write(saved: ArrayLike<unknown>): void;
  readonly mayBeMemo: boolean;
}

const placeText = ({ file, line }: Place): string => `${basename(file)}:${line}`;

function pairsIn(saved: ArrayLike<unknown>): [never, never][] {
  return Array.from({ length: saved.length / 2 }, (_, at) => [saved[2 * at], saved[2 * at + 1]] as [never, never]);
}

function accessTo(thing: Thing): Pick<Cell, "read" | "write" | "mayBeMemo"> {
  if (ArrayBuffer.isView(thing)) {
    const bytes = new Uint8Array(thing.buffer, thing.byteOffset, thing.byteLength);
    return { read: () => bytes.slice(), write: (saved) => bytes.set(saved as Uint8Array), mayBeMemo: false };
  }
  if (thing instanceof Map || thing instanceof Set) {
    const write = (saved: ArrayLike<unknown>): void => {
      thing.clear();
      for (const [key, value] of pairsIn(saved)) void (thing instanceof Map ? thing.set(key, value) : thing.add(key));
    };
    return { read: () => [...thing.entries()].flat(), write, mayBeMemo: true };
  }
  const fields = (): [string, unknown][] =>
    Object.entries(Object.getOwnPropertyDescriptors(thing)).flatMap(([key, { value, writable }]) =>
      writable ? [[key, value]] : [],
    );
  const write = (saved: ArrayLike<unknown>): void => {
    const kept = new Map(pairsIn(saved));
    for (const [key] of fields()) if (!kept.has(key as never)) Reflect.deleteProperty(thing, key);
    for (const [key, value] of kept) Reflect.set(thing, key, value);
  };
  return { read: () => fields().flat(), write, mayBeMemo: !Array.isArray(thing) };
}

const areSame = (first: ArrayLike<unknown>, second: ArrayLike<unknown>): boolean =>
  first.length === second.length && Array.prototype.every.call(first, (value, at) => Object.is(value, second[at]));

/** Whether it has gained entries, or values for empty ones, and changed no other. */
function hasOnlyGrown(before: ArrayLike<unknown>, after: ArrayLike<unknown>): boolean {
  const now = new Map<unknown, unknown>(pairsIn(after));
  return pairsIn(before).every(
    ([key, value]) => value === undefined || value === null || Object.is(now.get(key), value),
  );
}

export class OutsideCells implements Outside {
  readonly #cells = new Map<Cell, ArrayLike<unknown>>();
  /** After the first tick. */
  readonly #early = new Map<Cell, ArrayLike<unknown>>();
  #written: Cell[] = [];

  constructor(analysis: PointsTo, reflection: Reflection, { reach }: Steps) {
    const parts = new Map<object, { parts: Set<string>; code: Code }>();
    for (const [part, codes] of reach) {
      for (const code of [...codes].filter(({ script }) => !isTrusted(script))) {
        const reassigned = capturedBy(code).filter((variable) => laterWriteOf(code.script, variable));
        for (const each of [...code.changed, ...reassigned])
          parts.set(each, { code: parts.get(each)?.code ?? code, parts: new Set(parts.get(each)?.parts).add(part) });
      }
    }
    const variables = [...reach.values()].flatMap((codes) => [...codes].flatMap(capturedBy));
    for (const [target, { code, parts: users }] of parts) {
      const change = analysis.heap.changes.get(target);
      const common = { parts: [...users] };
      if (change && !types.isProxy(target)) {
        const name = variables.find((variable) => analysis.held(variable).has(target))?.name ?? "an object";
        this.#add({ ...common, what: `${name} (${placeText(change.place())})`, ...accessTo(target) });
      } else if (variables.includes(target as Variable)) {
        const { name } = target as Variable;
        const place = code.script.placeOf(laterWriteOf(code.script, target as Variable) ?? code.node)();
        for (const func of analysis.functionsCapturing(target as Variable)) {
          const { get, set } = reflection.variableOf(func, name);
          this.#add({
            ...common,
            what: `${name} (${placeText(place)})`,
            read: () => [name, get()],
            write: (saved) => set(saved[1]),
            mayBeMemo: true,
          });
        }
      }
    }
  }

  #add(cell: Cell): void {
    this.#cells.set(cell, cell.read());
  }

  noteFirstTick(): void {
    for (const cell of this.#cells.keys()) if (cell.mayBeMemo) this.#early.set(cell, cell.read());
  }

  written(): Written[] {
    const found = [...this.#cells].flatMap(([cell, before]) => {
      const [now, early = before] = [cell.read(), this.#early.get(cell)];
      if (areSame(before, now)) return [];
      return { ...cell, cell, hasGrown: cell.mayBeMemo && hasOnlyGrown(before, now) && hasOnlyGrown(early, now) };
    });
    this.#written = found.map(({ cell }) => cell);
    return [...new Map(found.map((each) => [each.what, each])).values()];
  }

  forget(): void {
    for (const cell of this.#written) cell.write(this.#cells.get(cell) as ArrayLike<unknown>);
  }
}
