// The end of a system, in a world that has relations, watches or a paged hash.

import { clearTouching, Pager } from "../hash/pages";
import { Column } from "./column";
import { Header } from "./header";
import { Kind } from "./kind";
import { settle } from "./lifecycle";
import { Links, releaseLinks } from "./links";
import { noteGone, Watch } from "./watch";

@unmanaged
@final
export class Upkeep {
  readonly header!: Header;
  private readonly $pager: usize;
  readonly relations!: Column<usize>;
  readonly relationCount: i32;
  readonly watches!: Column<usize>;
  readonly watchCount: i32;
  /** Scratch, by kind: how many of its despawned have been released. */
  readonly released!: Column<i32>;

  /** 0 unless the hash is paged. */
  @inline get pager(): Pager {
    return changetype<Pager>(this.$pager);
  }
}

/** Gives whether there were any. */
function releaseDying(upkeep: Upkeep, kind: Kind): bool {
  const from = upkeep.released[kind.$index];
  for (let at = from; at < kind.$dyingCount; at++) {
    const id = kind.$dying[at];
    for (let index = 0; index < upkeep.relationCount; index++)
      releaseLinks(upkeep.pager, upkeep.header, changetype<Links>(upkeep.relations[index]), kind, id);
    for (let index = 0; index < upkeep.watchCount; index++) noteGone(changetype<Watch>(upkeep.watches[index]), kind, id);
  }
  upkeep.released[kind.$index] = kind.$dyingCount;
  return kind.$dyingCount > from;
}

/** The rows past the kind's new end leave the state, with any stray write that they hold. */
function clearDying(pager: Pager, kind: Kind): void {
  let end = kind.end;
  while (end > kind.begin && kind.stamps[end - 1] == 0) clearTouching(pager, kind, --end);
  for (let at = 0; at < kind.$dyingCount; at++) if (kind.$dying[at] < end) clearTouching(pager, kind, kind.$dying[at]);
}

export function settleAll(upkeep: Upkeep): void {
  const header = upkeep.header;
  for (let hasMore = true; hasMore; ) {
    hasMore = false;
    for (let index = 0; index < header.kindCount; index++) if (releaseDying(upkeep, header.kind(index))) hasMore = true;
  }
  for (let index = 0; index < header.kindCount; index++) {
    upkeep.released[index] = 0;
    if (changetype<usize>(upkeep.pager) && header.kind(index).$dyingCount != 0) clearDying(upkeep.pager, header.kind(index));
  }
  settle(header);
}
