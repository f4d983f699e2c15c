// A relation's links are entities of a kind of their own. Each is in two rings: its source's, and its target's.
// src/ecs/relations/relation.ts adds to them, and here they lose what was despawned, when a system ends.

import { Pager, touch } from "../hash/pages";
import { Column } from "./column";
import { Component } from "./component";
import { Header } from "./header";
import { Kind } from "./kind";
import { RefColumn } from "./ref-column";

/** The rings at one end. Each number is a link's slot plus one, and 0 is none. */
@unmanaged
@final
export class Rings {
  /** By link: the entity at this end. */
  readonly ends!: RefColumn;
  readonly next!: Column<i32>;
  readonly previous!: Column<i32>;
  /** By entity. */
  readonly first!: Column<i32>;
  /** By kind: whether it may be at this end. */
  readonly kinds!: Column<i32>;
}

@unmanaged
@final
export class Links {
  readonly kind!: Kind;
  readonly sources!: Rings;
  readonly targets!: Rings;
  /** What a source has while it has a link. */
  readonly linked!: Component;
  readonly cascades: i32;
}

function put(pager: Pager, column: Column<i32>, row: i32, value: i32): void {
  column[row] = value;
  touch(pager, column.address(row), 4);
}

export function despawnTouching(pager: Pager, kind: Kind, id: i32): void {
  kind.despawn(id);
  touch(pager, kind.stamps.address(id), 4);
}

/** Gives whether the ring is then empty. */
function leaveRing(pager: Pager, rings: Rings, base: i32, link: i32): bool {
  const next = rings.next[link];
  const previous = rings.previous[link];
  const end = rings.ends.idAt(link);
  put(pager, rings.next, base + previous, next);
  put(pager, rings.previous, base + next, previous);
  if (rings.first[end] == link - base) put(pager, rings.first, end, next == link - base ? 0 : next);
  return next == link - base;
}

function despawnRing(pager: Pager, header: Header, links: Links, rings: Rings, id: i32, cascades: bool): void {
  const base = links.kind.begin - 1;
  const first = rings.first[id];
  if (first == 0) return;
  let at = first;
  do {
    const source = cascades && links.kind.has(base + at) ? links.sources.ends.get(base + at) : -1;
    if (source >= 0) despawnTouching(pager, header.kindOf(source), source);
    despawnTouching(pager, links.kind, base + at);
    at = rings.next[base + at];
  } while (at != first);
}

/** For an entity or a link that was despawned. It may despawn more. */
export function releaseLinks(pager: Pager, header: Header, links: Links, kind: Kind, id: i32): void {
  if (links.sources.kinds[kind.$index]) despawnRing(pager, header, links, links.sources, id, false);
  if (links.targets.kinds[kind.$index]) despawnRing(pager, header, links, links.targets, id, links.cascades != 0);
  if (kind != links.kind) return;
  leaveRing(pager, links.targets, kind.begin - 1, id);
  if (!leaveRing(pager, links.sources, kind.begin - 1, id)) return;
  const source = links.sources.ends.idAt(id);
  links.linked.$toggle(source, false);
  touch(pager, links.linked.$present.address(source), 1);
}
