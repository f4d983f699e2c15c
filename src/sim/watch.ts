import { isHidden } from "../ecs/schema/hidden.ts";
import { RetickError, unknownName } from "../errors.ts";
import type { SimulationShape } from "./definition.ts";
import { requireSession, type Session } from "./session.ts";
import { untyped } from "./untyped.ts";

/** Ids in ascending order. One whose slot was reused is among both the removed and the added. */
export interface Changes {
  readonly added: readonly number[];
  readonly removed: readonly number[];
  readonly changed: readonly number[];
}

type Elements = Uint8Array | Int32Array;

/** One column, and what it held. Rows are compared in words where they can be. */
interface Tracked {
  readonly now: Elements;
  readonly then: Elements;
  readonly perRow: number;
}

function track(bytes: Uint8Array, rows: number): Tracked {
  const isInWords = (bytes.length / rows) % 4 === 0;
  const now = isInWords ? new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4) : bytes;
  return { now, then: isInWords ? new Int32Array(now.length) : new Uint8Array(now.length), perRow: now.length / rows };
}

class WatchedKind {
  readonly #range: { readonly begin: number; readonly end: number };
  readonly #stamps: Int32Array;
  readonly #present: Uint8Array | undefined;
  readonly #columns: readonly Tracked[];
  /** By slot: the stamp of who had the component, and whether a field differs. */
  readonly #had: Int32Array;
  readonly #differs: Uint8Array;
  #slots = 0;

  constructor(session: Session, kind: string, component: string) {
    const [range, views] = [session.world.kinds[kind], session.state.views()];
    const named = (test: (name: string) => boolean): Uint8Array[] =>
      views.filter((_, at) => session.state.columns[at].kind === kind && test(session.state.columns[at].name));
    this.#range = range;
    this.#stamps = track(named((name) => name === "stamp")[0], range.capacity).now as Int32Array;
    [this.#present] = named((name) => name === component);
    this.#columns = named((name) => name.startsWith(`${component}.`) && !isHidden(name)).map((bytes) =>
      track(bytes, range.capacity),
    );
    this.#had = new Int32Array(range.capacity);
    this.#differs = new Uint8Array(range.capacity);
  }

  take({ added, removed, changed }: Record<keyof Changes, number[]>): void {
    const [stamps, present, had, differs, { begin, end }] = [
      this.#stamps,
      this.#present,
      this.#had,
      this.#differs,
      this.#range,
    ];
    for (const { now, then, perRow } of this.#columns) {
      for (let at = 0, count = (end - begin) * perRow; at < count; at++) {
        if (now[at] === then[at]) continue;
        then[at] = now[at];
        differs[(at / perRow) | 0] = 1;
      }
    }
    for (let slot = 0, slots = Math.max(end - begin, this.#slots); slot < slots; slot++) {
      const has = present === undefined || present[slot] !== 0 ? stamps[slot] : 0;
      if (has === had[slot] && differs[slot] === 0) continue;
      if (has !== had[slot] && had[slot] !== 0) removed.push(begin + slot);
      if (has !== 0) (has === had[slot] ? changed : added).push(begin + slot);
      had[slot] = has;
      differs[slot] = 0;
    }
    this.#slots = end - begin;
  }
}

/**
 * For a renderer or a tool: gives the function that says who has gained or lost a component since it was last called,
 * and whose fields differ from then. It is no part of the state, so it tells of restores and rollbacks too.
 *
 * @example
 * ```ts
 * import { watch } from "retick";
 *
 * const changesOfPosition = watch(session, "Position");
 * // In each frame:
 * const { added, removed, changed } = changesOfPosition();
 * console.log(added.length, removed.length, changed.length);
 * ```
 */
export function watch<S extends SimulationShape>(
  session: Session<S>,
  component: (keyof S["components"] | keyof S["relations"]) & string,
): () => Changes {
  requireSession(session);
  const { kinds, components } = session.simulation.definition.schema;
  const declared = Object.keys(components).filter((name) => !isHidden(name));
  if (!declared.includes(component)) throw new RetickError("usage", unknownName("component", component, declared));
  const watched = Object.entries(kinds)
    .filter(
      ([kind, { has, may }]) => [...has, ...may].includes(component) && untyped(session).world.kinds[kind].capacity > 0,
    )
    .map(([kind]) => new WatchedKind(untyped(session), kind, component));
  return () => {
    const changes = { added: [], removed: [], changed: [] };
    for (const kind of watched) kind.take(changes);
    return changes;
  };
}
