import { RetickError } from "../../errors.ts";
import { COMPONENT, KIND } from "../memory/abi.ts";
import { ALWAYS, OPTIONAL, type Entities } from "../entities/entities.ts";
import { EntityList } from "./entity-list.ts";
import type { KindPlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { Operator, type QueryTerm } from "./query-terms.ts";

/** A term within one kind: settled by the kind alone, or a test of each entity. */
type Match = boolean | ((id: number) => boolean);

interface Query {
  readonly kinds: readonly { readonly kind: KindPlan; readonly match: Match }[];
  /** The words that count changes to what it matches. */
  readonly counters: readonly number[];
  list: EntityList;
  /** The sum of the counters when the list was filled. */
  changes: number | undefined;
  issuedIn: number;
}

/** Queries are found by walking their terms, so that a call builds no key. */
class Branch {
  readonly next = new Map<unknown, Branch>();
  query: Query | undefined;

  step(key: unknown): Branch {
    let branch = this.next.get(key);
    if (!branch) this.next.set(key, (branch = new Branch()));
    return branch;
  }

  follow(terms: readonly QueryTerm[]): Branch {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    let branch: Branch = this;
    for (let index = 0; index < terms.length; index++) {
      const term = terms[index];
      if (term instanceof Operator)
        branch = branch
          .step(term.name === "not")
          .follow(term.terms)
          .step(null);
      else branch = branch.step(term);
    }
    return branch;
  }
}

function anyOf(matches: readonly Match[]): Match {
  const tests = matches.filter((match) => typeof match === "function");
  if (matches.includes(true) || tests.length === 0) return matches.includes(true);
  return tests.reduce((either, test) => (id) => either(id) || test(id));
}

function allOf(matches: readonly Match[]): Match {
  const tests = matches.filter((match) => typeof match === "function");
  if (matches.includes(false) || tests.length === 0) return !matches.includes(false);
  return tests.reduce((both, test) => (id) => both(id) && test(id));
}

/** One world's cached query results. They hold no history: each is a function of the present state. */
export class Queries {
  /** Setup and edits are not split into systems, so their queries see what was spawned just before. */
  settlesFirst = false;
  readonly #memory: WorldMemory;
  readonly #entities: Entities;
  readonly #root = new Branch();

  constructor(memory: WorldMemory, entities: Entities) {
    this.#memory = memory;
    this.#entities = entities;
  }

  run(terms: readonly QueryTerm[]): readonly number[] {
    const memory = this.#memory;
    if (!Array.isArray(terms)) throw new RetickError("usage", "A query takes a list, such as query([Position]).");
    if (this.settlesFirst) memory.settle();
    const query = (this.#root.follow(terms).query ??= this.#compile(terms));
    const { counters } = query;
    let changes = 0;
    for (let index = 0; index < counters.length; index++) changes = (changes + memory.words[counters[index]]) | 0;
    if (changes !== query.changes) {
      // An outer loop of this system may still be walking the old list.
      if (query.issuedIn === memory.epoch) query.list = new EntityList(this.#entities.stamps);
      this.#fill(query);
      query.changes = changes;
    }
    query.issuedIn = memory.epoch;
    return query.list;
  }

  #compile(terms: readonly QueryTerm[]): Query {
    const counters = new Set<number>();
    const matchIn = (kind: KindPlan, term: QueryTerm): Match => {
      if (typeof term === "string") return this.#entities.kind(term) === kind;
      if (term instanceof Operator) {
        const any = anyOf(term.terms.map((inner) => matchIn(kind, inner)));
        if (term.name === "or") return any;
        return typeof any === "boolean" ? !any : (id) => !any(id);
      }
      const { holding, present, address } = this.#entities.component(term);
      if (holding[kind.index] !== OPTIONAL || !present) return holding[kind.index] === ALWAYS;
      counters.add(address / 4 + COMPONENT.changes);
      return (id) => present[id] !== 0;
    };
    const kinds = this.#entities.kinds
      .map((kind) => ({ kind, match: allOf(terms.map((term) => matchIn(kind, term))) }))
      .filter(({ match }) => match !== false);
    for (const { kind } of kinds) counters.add(kind.address / 4 + KIND.changes);
    const list = new EntityList(this.#entities.stamps);
    return { kinds, counters: [...counters], list, changes: undefined, issuedIn: -1 };
  }

  #fill({ kinds, list }: Query): void {
    const { words, layout } = this.#memory;
    const visible = layout.visible >> 2;
    let count = 0;
    for (const { kind, match } of kinds) {
      const end = this.#entities.read(kind, KIND.end);
      const test = typeof match === "function" ? match : undefined;
      for (let first = kind.begin; first < end; first += 32) {
        for (let bits = words[visible + (first >> 5)]; bits !== 0; bits &= bits - 1) {
          const id = first + 31 - Math.clz32(bits & -bits);
          if (test === undefined || test(id)) list[count++] = id;
        }
      }
    }
    list.length = count;
  }
}
