import { RetickError } from "../../errors.ts";
import { COMPONENT, KIND, WATCH } from "../memory/abi.ts";
import { ALWAYS, NEVER, OPTIONAL, type Entities } from "../entities/entities.ts";
import { kindOf } from "../memory/columns.ts";
import { EntityList } from "./entity-list.ts";
import type { KindPlan } from "../memory/layout.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import type { WatchPlan } from "../memory/upkeep-plan.ts";
import { Pair } from "../relations/relation.ts";
import { CHANGE, ChangeTerm, changesIn, Operator, type QueryTerm } from "./query-terms.ts";

/** A term within one kind: settled by the kind alone, or a test of each entity. */
type Match = boolean | ((id: number) => boolean);

interface Query {
  readonly kinds: readonly { readonly kind: KindPlan; readonly match: Match }[];
  /** The words that count changes to what it matches. */
  readonly counters: readonly number[];
  /** It asks about changes, so its result is never kept. */
  readonly isWatching: boolean;
  /** The watch among whose changed ids all its matches are, and the flags that let a dead id match. */
  readonly seed: { readonly watch: WatchPlan; readonly deadFlags: number } | undefined;
  /** Its terms by kind index. */
  readonly matches: readonly Match[];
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
      else if (term instanceof ChangeTerm) branch = branch.step(CHANGE[term.change]).step(term.component);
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

export const NO_WATCHES: readonly WatchPlan[] = [];

/** One world's cached query results. They hold no history: each is a function of the present state. */
export class Queries {
  /** Setup and edits are not split into systems, so their queries see what was spawned just before. */
  settlesFirst = false;
  readonly #memory: WorldMemory;
  readonly #entities: Entities;
  /** Each system that watches has its own, since the same terms mean its own changes. */
  readonly #roots = new Map<readonly WatchPlan[], Branch>([[NO_WATCHES, new Branch()]]);
  #root = this.#roots.get(NO_WATCHES) as Branch;
  #watches = NO_WATCHES;

  constructor(memory: WorldMemory, entities: Entities) {
    this.#memory = memory;
    this.#entities = entities;
  }

  /** Those of the system that runs. */
  useWatches(watches: readonly WatchPlan[]): void {
    if (!this.#roots.has(watches)) this.#roots.set(watches, new Branch());
    this.#root = this.#roots.get(watches) as Branch;
    this.#watches = watches;
  }

  run(terms: readonly QueryTerm[]): readonly number[] {
    const memory = this.#memory;
    if (!Array.isArray(terms)) throw new RetickError("usage", "A query takes a list, such as query([Position]).");
    if (this.settlesFirst) memory.settle();
    for (let index = 0; index < terms.length; index++)
      if (terms[index] instanceof Pair) return this.#amongSources(terms);
    const query = (this.#root.follow(terms).query ??= this.#compile(terms));
    if (query.isWatching) return this.#amongChanged(query);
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

  #holds({ matches }: Query, id: number, mayBeDead = false): boolean {
    const { words, layout } = this.#memory;
    if (!mayBeDead && ((words[(layout.visible >> 2) + (id >> 5)] >>> id) & 1) === 0) return false;
    const match = matches[kindOf(this.#entities, id).index];
    return typeof match === "boolean" ? match : match(id);
  }

  #listOf(
    ids: ArrayLike<number>,
    keeps: (id: number) => boolean,
    list: number[] = new EntityList(this.#entities.stamps),
  ): number[] {
    for (let at = 0, count = 0; at < ids.length; at++) if (keeps(ids[at])) list[count++] = ids[at];
    return list;
  }

  #amongSources(terms: readonly QueryTerm[]): readonly number[] {
    const [{ relation, target }, ...pairs] = terms.filter((term) => term instanceof Pair);
    const rest = terms.filter((term) => !(term instanceof Pair));
    const query = (this.#root.follow(rest).query ??= this.#compile(rest));
    const ids = relation.sources(target).sort((a, b) => a - b);
    return this.#listOf(
      ids,
      (id) => this.#holds(query, id) && pairs.every((pair) => pair.relation.has(id, pair.target)),
    );
  }

  #amongChanged(query: Query): readonly number[] {
    const { buffer, bytes, words } = this.#memory;
    if (!query.seed) return this.#fill({ ...query, list: new EntityList(this.#entities.stamps) });
    const { watch, deadFlags } = query.seed;
    const ids = new Int32Array(buffer, watch.ids, words[watch.address / 4 + WATCH.count]);
    const keeps = (id: number): boolean => this.#holds(query, id, (bytes[watch.flags + id] & deadFlags) !== 0);
    return this.#listOf(ids, keeps, deadFlags ? [] : undefined);
  }

  #watchOf({ change, component }: ChangeTerm): WatchPlan {
    const { name, isRelation } = this.#entities.component(component);
    const watch = this.#watches.find((each) => each.component === name);
    if (isRelation && change === "Changed")
      throw new RetickError("usage", `${name} is a relation, which is only Added or Removed.`);
    if (watch) return watch;
    const remedy = `Declare it as { name, watch: ["${name}"], run }. Outside a system, use watch(session, "${name}").`;
    throw new RetickError(
      "usage",
      `${change}(${name}) is only for the \`run\` of a system that watches ${name}. ${remedy}`,
    );
  }

  #compile(terms: readonly QueryTerm[]): Query {
    const counters = new Set<number>();
    let isWatching = false;
    const matchIn = (kind: KindPlan, term: QueryTerm): Match => {
      if (term instanceof Pair)
        throw new RetickError("usage", "A relation's `to` cannot stand within Not or Or. Test `has` in the loop.");
      if (term instanceof ChangeTerm) {
        const [{ flags }, bit, { bytes }] = [this.#watchOf(term), CHANGE[term.change], this.#memory];
        isWatching = true;
        return (
          this.#entities.component(term.component).holding[kind.index] !== NEVER &&
          ((id) => (bytes[flags + id] & bit) !== 0)
        );
      }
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
    const matches = this.#entities.kinds.map(
      (kind) => !kind.isHidden && allOf(terms.map((term) => matchIn(kind, term))),
    );
    const kinds = this.#entities.kinds
      .map((kind) => ({ kind, match: matches[kind.index] }))
      .filter(({ match }) => match !== false);
    const changes = terms.map(changesIn).find((each) => each);
    const deadFlags = changes?.some(({ change }) => change === "Removed") ? CHANGE.Removed : 0;
    const seed = changes && { watch: this.#watchOf(changes[0]), deadFlags };
    for (const { kind } of kinds) counters.add(kind.address / 4 + KIND.changes);
    const list = new EntityList(this.#entities.stamps);
    return { kinds, matches, isWatching, seed, counters: [...counters], list, changes: undefined, issuedIn: -1 };
  }

  #fill({ kinds, list }: Query): readonly number[] {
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
    return list;
  }
}
