// A query that is only looped over walks its kinds' slots. Any other has a list, which is kept until its members change.

import { WATCH } from "../../../ecs/memory/abi.ts";
import { CHANGE, ChangeTerm, changesIn, Operator } from "../../../ecs/query/query-terms.ts";
import { Pair } from "../../../ecs/relations/relation.ts";
import { Linked, Region, type Access, type WholeRange } from "../../ir/node.ts";
import { Sequence, type Visit } from "../arrays.ts";
import {
  apart,
  arityOf,
  assume,
  atBuild,
  demand,
  eachKnown,
  gate,
  instruction,
  isNoted,
  load,
  note,
  retreat,
  siteName,
  store,
} from "../intrinsics.ts";
import { elementsOf, HEAP_ELEMENTS, makeView, View, viewOfLength, type Elements } from "../typed-arrays.ts";
import { ALWAYS, endOf, findComponent, findKind, NEVER, OPTIONAL, type Component, type Entities } from "./entities.ts";
import { COUNTS, number, wordAt, type KindPlace, type Places } from "./places.ts";

/** A term within one kind: settled by the kind alone, or a test of each entity. */
type Match =
  | boolean
  | { readonly present: Elements; readonly bit?: number }
  | { readonly anyOf: readonly Match[] }
  | { readonly noneOf: readonly Match[] };

interface Plan {
  readonly places: Places;
  readonly kinds: readonly { readonly kind: KindPlace; readonly match: Match }[];
  readonly optional: readonly Component[];
  /** It asks for a component that few may have, so walking every slot could cost far more than its list. */
  readonly isSparse: boolean;
  readonly idRange: WholeRange;
  readonly list: Elements;
  readonly listLength: Access;
  /** The sum of the counters when the list was filled, and whether it ever was. */
  readonly filledAt: Access;
  readonly isFilled: Access;
  /** It asks about changes, so its list is never kept. */
  readonly isWatching: boolean;
  readonly seed: { readonly watch: Watch; readonly deadFlags: number } | undefined;
}

/** What assembly/ecs/watch.ts has found for the system that runs. */
export interface Watch {
  readonly system: string;
  readonly component: string;
  readonly address: number;
  readonly flags: Elements;
  readonly ids: Elements;
  readonly count: Access;
}

function watchesOf({ schema, idRange }: Places): Watch[] {
  return schema.watches.map((spec, index) => {
    const path = ["upkeep", "watches", index];
    const region = (name: string, values?: WholeRange): Region =>
      new Region(`watch ${index} ${name}`, "temporary", { base: new Linked([...path, name]), values });
    return {
      ...spec,
      address: number(new Linked([...path, "address"])),
      flags: elementsOf(region("flags"), "u8"),
      ids: elementsOf(region("ids", idRange), "i32"),
      count: wordAt(`watch ${index} count`, [...path, "address"], WATCH.count, "i32", "temporary", COUNTS),
    };
  });
}

function anyOf(matches: readonly Match[]): Match {
  const tests = matches.filter((match) => match !== false);
  return matches.includes(true) || (tests.length > 0 && { anyOf: tests });
}

function noneOf(matches: readonly Match[]): Match {
  const tests = matches.filter((match) => match !== false);
  return !matches.includes(true) && (tests.length === 0 || { noneOf: tests });
}

const holdsWithNothing = (match: Match): boolean =>
  typeof match === "boolean"
    ? match
    : "present" in match
      ? false
      : "anyOf" in match
        ? match.anyOf.some(holdsWithNothing)
        : !match.noneOf.some(holdsWithNothing);

export class Queries {
  /** By list: the kinds that it must have room for. */
  readonly lists: number[][] = [];
  readonly entities: Entities;
  readonly watches: readonly Watch[];
  readonly hasRelations: boolean;
  readonly #plans = new Map<string, Plan>();

  constructor(entities: Entities) {
    this.entities = entities;
    this.hasRelations = Object.keys(entities.places.schema.relations).length > 0;
    this.watches = watchesOf(entities.places);
  }

  /** Undefined if the engine would refuse the terms. `system` is the one whose `run` asks, if that watches. */
  plan(terms: unknown, system: string): Plan | undefined {
    const { entities } = this;
    const { places } = entities;
    const optional = new Set<Component>();
    let isSound = Array.isArray(terms);
    let isWatching = false;
    const watchOf = ({ change, component }: ChangeTerm): Watch | undefined => {
      const name = findComponent(entities, component)?.name ?? "";
      const isRefused = change === "Changed" && name in places.schema.relations;
      return this.watches.find((each) => each.system === system && each.component === name && !isRefused);
    };
    const matchIn = (kind: KindPlace, term: unknown): Match => {
      if (term instanceof ChangeTerm) {
        const watch = watchOf(term);
        [isWatching, isSound] = [true, isSound && watch !== undefined];
        const isHeld = findComponent(entities, term.component)?.holding[kind.index] !== NEVER;
        return watch !== undefined && isHeld && { present: watch.flags, bit: CHANGE[term.change] };
      }
      if (term instanceof Operator)
        return (term.name === "or" ? anyOf : noneOf)(term.terms.map((inner) => matchIn(kind, inner)));
      const [named, component] =
        typeof term === "string" ? [findKind(entities, term)] : [undefined, findComponent(entities, term)];
      isSound &&= (named ?? component) !== undefined;
      if (component?.holding[kind.index] !== OPTIONAL)
        return named === kind || component?.holding[kind.index] === ALWAYS;
      optional.add(component);
      return { present: component.present as Elements };
    };
    const allOf = (kind: KindPlace): Match => noneOf((terms as unknown[]).map((term) => noneOf([matchIn(kind, term)])));
    const kinds = isSound
      ? places.kinds
          .map((kind) => ({ kind, match: !kind.isHidden && allOf(kind) }))
          .filter(({ match }) => match !== false)
      : [];
    if (!isSound) return undefined;
    const changes = (terms as object[]).map(changesIn).find((each) => each);
    const deadFlags = changes?.some(({ change }) => change === "Removed") ? CHANGE.Removed : 0;
    const seed = changes && { watch: watchOf(changes[0]) as Watch, deadFlags };
    const key = JSON.stringify(
      [isWatching, seed?.watch.component, deadFlags, ...kinds.map(({ kind, match }) => [kind.index, match])],
      (name, value) => (name === "present" ? value.region.name : value),
    );
    if (!this.#plans.has(key)) this.#plans.set(key, { ...this.#newPlan(kinds, [...optional]), isWatching, seed });
    return this.#plans.get(key);
  }

  #newPlan(kinds: Plan["kinds"], optional: Plan["optional"]): Omit<Plan, "isWatching" | "seed"> {
    const index = this.lists.push(kinds.map(({ kind }) => kind.index)) - 1;
    const idRange = kinds.at(-1)?.kind.idRange ?? COUNTS;
    const word = (name: string, at: number, values?: WholeRange): Access =>
      wordAt(`query ${name}`, ["spare", "listHeads"], index * 4 + at, "i32", "temporary", values);
    const list = elementsOf(
      new Region("query", "temporary", {
        base: new Linked(["spare", "lists", index]),
        values: idRange,
        isDistinct: true,
      }),
      "i32",
    );
    const isSparse = kinds.some(({ match }) => !holdsWithNothing(match));
    return {
      places: this.entities.places,
      kinds,
      optional,
      isSparse,
      idRange,
      list,
      listLength: word("length", 0, COUNTS),
      filledAt: word("age", 1),
      isFilled: word("use", 2),
    };
  }
}

function matches(match: Match, id: number): boolean {
  if (typeof match === "boolean") return match;
  if ("present" in match) return (match.bit ? load(match.present, id) & match.bit : load(match.present, id)) !== 0;
  let any = false;
  eachKnown("anyOf" in match ? match.anyOf : match.noneOf, (inner) => {
    const holds = matches(inner, id);
    any ||= holds;
  });
  return "anyOf" in match ? any : !any;
}

export function fillList({ places, kinds, list, listLength }: Plan): void {
  let length = 0;
  eachKnown(kinds, ({ kind, match }) => {
    for (let first = kind.begin, end = endOf(places, kind); first < end; first += 32) {
      for (let bits = load(places.visible, first >> 5); bits !== 0; bits &= bits - 1) {
        const id = (first + instruction("i32.ctz", bits)) | 0;
        store(list, length, id);
        length = (length + +matches(match, id)) | 0;
      }
    }
  });
  store(listLength, 0, length);
}

function listOf(plan: Plan, mayChange: boolean): View {
  const { places, kinds, optional, filledAt, isFilled } = plan;
  let changes = 0;
  eachKnown(kinds, ({ kind }) => (changes = (changes + load(places.kind.changes, kind.at)) | 0));
  eachKnown(optional, (component) => (changes = (changes + load(component.changes, 0)) | 0));
  if (load(isFilled, 0) === 0 || load(filledAt, 0) !== changes) {
    fillList(plan);
    store(filledAt, 0, changes);
    store(isFilled, 0, 1);
  }
  const kept = new View(plan.list, 0, load(plan.listLength, 0));
  // The same query may then be filled again while this list is still in use.
  return mayChange ? makeView(HEAP_ELEMENTS.i32, kept) : kept;
}

export class QueryResult extends Sequence {
  readonly $plan: Plan;
  readonly $site: string;
  readonly $ids: View | undefined;
  readonly $keepsDead: boolean;

  constructor(plan: Plan, site: string, ids: View | undefined, keepsDead = false) {
    super();
    this.$keepsDead = keepsDead;
    this.$plan = plan;
    this.$site = site;
    this.$ids = ids;
  }

  get $class(): unknown {
    return Array;
  }

  get $list(): View {
    if (this.$ids) return this.$ids;
    note(this.$site);
    return retreat("the next pass has its list");
  }

  get length(): number {
    return this.$list.length;
  }

  $item(index: number): number {
    const id = this.$list.$item(index) as number;
    return apart(this.$plan, ({ idRange }) => assume(id, idRange));
  }

  $eachListed(visit: (id: number, index: number) => void): void {
    const { stamps } = this.$plan.places;
    for (let index = 0, { length } = this; index < length; index++) {
      const id = this.$item(index);
      if (this.$keepsDead || !isNoted("despawns") || load(stamps, id) !== 0) visit(id, index);
    }
  }

  override $each(visit: (id: number) => void): void {
    if (this.$ids) return this.$eachListed((id) => visit(id));
    const { places, kinds } = this.$plan;
    for (const { kind, match } of kinds) {
      const mayBeNew = apart(kind, ({ name }) => isNoted(`spawns ${name}`));
      for (let id = kind.begin, end = apart(kind, (own) => endOf(places, own)); id < end; id++) {
        const isVisible = mayBeNew ? ((load(places.visible, id >> 5) >> id) & 1) !== 0 : load(places.stamps, id) !== 0;
        if (isVisible && apart(match, (own) => matches(own, id))) visit(id);
      }
    }
  }

  forEach(visit: Visit): void {
    if (arityOf(visit) > 1) this.$eachListed((id, index) => visit(id as never, index, this as never));
    else this.$each(visit as (id: number) => void);
  }
}

/** Those of some ids, in ascending order, that the query matches. */
function among(
  plan: Plan,
  count: number,
  idAt: (at: number) => number,
  keeps: (id: number, isSeen: boolean) => boolean,
): View {
  const { places, kinds } = plan;
  const found = viewOfLength(HEAP_ELEMENTS.i32, count);
  let length = 0;
  for (let at = 0; at < count; at++) {
    const id = idAt(at);
    if (!keeps(id, ((load(places.visible, id >> 5) >> id) & 1) !== 0)) continue;
    eachKnown(kinds, ({ kind, match }) => {
      if (id < kind.begin || id >= number(kind.ids) || !matches(match, id)) return;
      found.$put(length, id);
      length = (length + 1) | 0;
    });
  }
  return new View(found.$elements, found.$start, assume(length, COUNTS));
}

function amongChanged(plan: Plan, site: string): QueryResult {
  if (!plan.seed) {
    fillList(plan);
    return new QueryResult(plan, site, makeView(HEAP_ELEMENTS.i32, new View(plan.list, 0, load(plan.listLength, 0))));
  }
  const { watch, deadFlags } = plan.seed;
  const keeps = (id: number, isSeen: boolean): boolean =>
    isSeen || (deadFlags !== 0 && (load(watch.flags, id) & deadFlags) !== 0);
  const ids = among(plan, load(watch.count, 0), (at) => load(watch.ids, at), keeps);
  return new QueryResult(plan, site, ids, deadFlags !== 0);
}

function amongSources(plan: Plan, site: string, [{ relation, target }, ...pairs]: Pair[]): QueryResult {
  const ids = relation.sources(target).sort((a, b) => a - b);
  const keeps = (id: number, isSeen: boolean): boolean =>
    isSeen && pairs.every((pair) => pair.relation.has(id, pair.target));
  return new QueryResult(
    plan,
    site,
    among(plan, ids.length, (at) => assume(ids[at], plan.places.idRange), keeps),
  );
}

const planFor = (queries: Queries, terms: unknown, system: string): Plan | undefined => queries.plan(terms, system);

export const runsNote = (system: string): string => `runs ${system}`;

export function query(queries: Queries, given: unknown): QueryResult {
  const site = siteName();
  const [pairs, rest]: [Pair[], unknown[]] = [[], []];
  let system = "";
  eachKnown(
    queries.watches,
    (watch) => void (gate() !== "closed" && isNoted(runsNote(watch.system)) && (system = watch.system)),
  );
  if (queries.hasRelations)
    apart(given as unknown[], (terms) =>
      eachKnown(terms, (term) => (term instanceof Pair ? pairs : rest).push(term as Pair)),
    );
  return apart(atBuild(planFor, queries, pairs.length > 0 ? rest : given, system), (plan) => {
    demand(plan !== undefined);
    if (pairs.length > 0) return amongSources(plan, site, pairs);
    if (plan.isWatching) return amongChanged(plan, site);
    let isToggled = false;
    eachKnown(plan.optional, ({ name }) => (isToggled ||= isNoted(`toggles ${name}`)));
    const needsList = plan.isSparse || isToggled || isNoted(site);
    return new QueryResult(plan, site, needsList ? listOf(plan, isToggled || isNoted("despawns")) : undefined);
  });
}
