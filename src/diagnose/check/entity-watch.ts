// Finds code that takes an entity to have a component which it lacks.

import { ArrayColumn, RefColumn } from "../../ecs/memory/columns.ts";
import { Operator, type QueryTerm } from "../../ecs/query/query-terms.ts";
import { mapValues, type Shape } from "../../ecs/schema/schema.ts";
import type { World } from "../../ecs/world.ts";
import { overlay, watchElements } from "../overlay.ts";
import type { FindingKind } from "./finding.ts";

export interface Slip {
  readonly kind: FindingKind;
  /** Tells it from others of its kind in one system. */
  readonly subject: string;
  readonly message: string;
}

/** Each costs a hundred times the usual, so a large world is watched for fewer ticks. */
const WATCHED_ACCESSES = 5_000_000;
const KEPT_WRITES = 10_000;

type Rows = Record<number, number | bigint | undefined>;

export class EntityWatch {
  /** By the twin that the simulation is shown. */
  readonly originals = new Map<unknown, object>();
  readonly #views = new WeakMap<object, World<Shape>>();
  /** Each is judged when its step ends, since the component may yet be added, or the slot cleared. */
  #suspects: (() => Slip | undefined)[] = [];
  #accesses = 0;

  readonly viewOf = (world: World<Shape>): World<Shape> => {
    if (this.#accesses > WATCHED_ACCESSES) return world;
    if (!this.#views.has(world)) this.#views.set(world, this.#watch(world));
    return this.#views.get(world) as World<Shape>;
  };

  /** Those of the step that has just ended. */
  takeSlips(): Slip[] {
    return this.#suspects.splice(0).flatMap((judge) => judge() ?? []);
  }

  #suspect(judge: () => Slip | undefined): void {
    if (this.#suspects.length < KEPT_WRITES) this.#suspects.push(judge);
  }

  #watch(world: World<Shape>): World<Shape> {
    const components = mapValues(world.components as Record<string, Record<string, object>>, (columns, name) => {
      const twin = mapValues(columns, (column, field) => this.#column(world, columns, `${name}.${field}`, column));
      this.originals.set(twin, columns);
      return twin;
    });
    const names = new Map<unknown, string>(Object.entries(components).map(([name, twin]) => [twin, name]));
    const query = (terms: readonly QueryTerm[]): readonly number[] => this.#list(world, names, terms);
    return overlay(world, { ...components, components, query });
  }

  #column(world: World<Shape>, component: object, path: string, column: object, rowLength = 1): object {
    const wrote = (index: number, isLeft: () => boolean): void => {
      const id = Math.floor(index / rowLength);
      const lacks = (): boolean => !world.hasComponent(id, component as never);
      if (!lacks()) return;
      this.#suspect(() => {
        if (!lacks() || !isLeft()) return undefined;
        const whom = world.isAlive(id) ? `a "${world.kindOf(id)}", which has no ${path.split(".")[0]}` : "no entity";
        return { kind: "stray-write", subject: path, message: `It writes ${path}[${id}], and that id is ${whom}.` };
      });
    };
    if (column instanceof ArrayColumn) {
      return overlay(column, { values: this.#column(world, component, path, column.values, column.length) });
    }
    if (column instanceof RefColumn) {
      const set = (row: number, id: number): void => {
        column.set(row, id);
        if (world.isAlive(id)) wrote(row, () => world.isAlive(Math.floor(row / rowLength)) || column.idAt(row) >= 0);
      };
      return overlay(column, { set });
    }
    if (!ArrayBuffer.isView(column)) return column;
    return watchElements(column, (index, written) => {
      this.#accesses++;
      // Past a column's end a write is lost, and reads back as undefined.
      if (written !== undefined && Number(written) !== 0)
        wrote(index, () => Number((column as unknown as Rows)[index]) !== 0);
    });
  }

  #list(world: World<Shape>, names: ReadonlyMap<unknown, string>, terms: readonly QueryTerm[]): readonly number[] {
    const list = world.query(terms);
    const barred = terms.flatMap((term) => (term instanceof Operator && term.name === "not" ? term.terms : []));
    const named = [...terms, ...barred].filter((term) => names.has(term));
    const visit = (id: number): number => {
      const lost = named.find((term) => world.hasComponent(id, term as never) === barred.includes(term));
      const subject = names.get(lost);
      if (subject === undefined || !world.isAlive(id)) return id;
      const message = `Its loop visits an entity that ${barred.includes(lost as object) ? "gained" : "lost"} ${subject} after the query was made.`;
      this.#suspect(() => ({ kind: "stale-query", subject, message }));
      return id;
    };
    const loops = {
      *[Symbol.iterator](): Generator<number> {
        for (const id of list) yield visit(id);
      },
      forEach: (each: (id: number, index: number, ids: readonly number[]) => void) =>
        list.forEach((id, index, ids) => each(visit(id), index, ids)),
    };
    return new Proxy(list, { get: (target, key) => Reflect.get(Object.hasOwn(loops, key) ? loops : target, key) });
  }
}
