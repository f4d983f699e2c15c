// Snapshots and restores that cost what has changed. assembly/hash/pages.ts knows which pages have.

import { PAGER } from "../memory/abi.ts";
import type { WorldMemory } from "../memory/world-memory.ts";
import { ROLE, STATE_PAGE_BYTES, type PagePlan } from "./page-plan.ts";
import { depthFor, eachUnshared, pageAt, withPages, type Page, type PageTree } from "./page-tree.ts";
import { markPresent, slotsOf, type State } from "./snapshot.ts";
import type { StatePlan } from "./state-plan.ts";

/** Pages are cut from blocks, as a buffer costs more than its copy. One page keeps its block alive, so they are small. */
const BLOCK_BYTES = 16 * STATE_PAGE_BYTES;

/** A state that shares its pages with those taken before it. It is laid out as bytes only if they are asked for. */
export class PagedState implements State {
  readonly plan: PagePlan;
  readonly tree: PageTree | undefined;
  /** By kind. */
  readonly slots: readonly number[];
  readonly custom: readonly Uint8Array[];
  readonly #state: StatePlan;
  #bytes: Uint8Array | undefined;

  constructor(
    state: StatePlan,
    plan: PagePlan,
    tree: PageTree | undefined,
    slots: number[],
    custom: readonly Uint8Array[],
  ) {
    this.#state = state;
    this.plan = plan;
    this.tree = tree;
    this.slots = slots;
    this.custom = custom;
  }

  get columns(): State["columns"] {
    return this.#state.columns;
  }

  get sizes(): number[] {
    const own = this.#state.extents.map(({ kind, rowBytes }) => rowBytes * (kind ? this.slots[kind.index] : 1));
    return [...own, ...this.custom.map(({ length }) => length)];
  }

  get bytes(): Uint8Array {
    if (this.#bytes) return this.#bytes;
    let total = 0;
    const starts = this.sizes.map((size) => (total += size) - size);
    const bytes = (this.#bytes = new Uint8Array(total));
    this.eachBeyond(undefined, ({ span, page, bytes: own }) =>
      bytes.set(own, starts[this.plan.spans[span].column] + page * STATE_PAGE_BYTES),
    );
    this.custom.forEach((own, index) => bytes.set(own, starts[this.#state.extents.length + index]));
    return bytes;
  }

  /** Visits the pages that it does not share with another. */
  eachBeyond(other: PagedState | undefined, visit: (page: Page) => void): void {
    this.eachUnshared(other, (own) => own && visit(own));
  }

  eachUnshared(other: PagedState | undefined, visit: (own: Page | undefined, others: Page | undefined) => void): void {
    eachUnshared(this.tree, other?.tree, depthFor(this.plan.pageCount), visit);
  }
}

export class Pager {
  readonly #memory: WorldMemory;
  readonly #plan: PagePlan;
  readonly #depth: number;
  /** What memory holds, but for the pages that the core lists as changed. */
  #tree: PageTree | undefined;
  /** Other sessions' plans that were found to be the same. */
  readonly #alike = new WeakSet<PagePlan>();
  #block = new ArrayBuffer(BLOCK_BYTES);
  #used = 0;

  constructor(memory: WorldMemory, plan: PagePlan) {
    this.#memory = memory;
    this.#plan = plan;
    this.#depth = depthFor(plan.pageCount);
    this.#alike.add(plan);
  }

  /** For memory that is as new again. */
  forget(): void {
    this.#tree = undefined;
  }

  /** Each as its span's index, and its number within that. */
  #eachChanged(visit: (span: number, page: number) => void): void {
    const { core, words } = this.#memory;
    const { address, changed } = this.#plan;
    core.syncPages(address);
    for (let at = changed >> 2, end = at + words[(address >> 2) + PAGER.changedCount]; at < end; at += 2)
      visit(words[at], words[at + 1]);
  }

  #take(length: number): Uint8Array {
    if (this.#used + length > BLOCK_BYTES) [this.#block, this.#used] = [new ArrayBuffer(BLOCK_BYTES), 0];
    this.#used += length;
    return new Uint8Array(this.#block, this.#used - length, length);
  }

  copy(custom: readonly Uint8Array[]): PagedState {
    const memory = this.#memory;
    const { spans, lengths, address } = this.#plan;
    const changed: Page[] = [];
    this.#eachChanged((span, page) => {
      const number = spans[span].firstPage + page;
      const [start, length] = [
        spans[span].data + page * STATE_PAGE_BYTES,
        memory.view.getUint16(lengths + 2 * number, true),
      ];
      const bytes = this.#take(length);
      bytes.set(memory.bytes.subarray(start, start + length));
      changed.push({ number, span, page, bytes });
    });
    if (changed.length > 0)
      this.#tree = withPages(
        this.#tree,
        this.#depth,
        changed.sort((a, b) => a.number - b.number),
      );
    memory.core.forgetChanged(address);
    const slots = memory.layout.kinds.map((kind) => slotsOf(memory, kind));
    return new PagedState(
      memory.layout.state,
      this.#plan,
      this.#tree,
      slots,
      custom.map((own) => new Uint8Array(own)),
    );
  }

  /** Whether `restore` takes it. A world that stopped within a system needs all of its state again. */
  fits(state: State): state is PagedState {
    if (!(state instanceof PagedState) || this.#memory.isUnsettled) return false;
    if (this.#alike.has(state.plan)) return true;
    const describe = (plan: PagePlan, columns: State["columns"]): string =>
      JSON.stringify([columns, plan.spans.map(({ column, firstPage, kind }) => [column, firstPage, kind?.capacity])]);
    if (describe(state.plan, state.columns) === describe(this.#plan, this.#memory.layout.state.columns))
      this.#alike.add(state.plan);
    return this.#alike.has(state.plan);
  }

  restore({ tree, slots }: PagedState): void {
    const { core, layout } = this.#memory;
    const { spans, address } = this.#plan;
    const stale: number[] = [];
    this.#eachChanged((span, page) => stale.push(span, page));
    for (const kind of layout.kinds) core.resizeKind(kind.address, slots[kind.index]);
    for (let at = 0; at < stale.length; at += 2) {
      const number = spans[stale[at]].firstPage + stale[at + 1];
      const wanted = pageAt(tree, this.#depth, number);
      // Otherwise the walk below comes to it.
      if (wanted === pageAt(this.#tree, this.#depth, number)) this.#write(stale[at], stale[at + 1], wanted);
    }
    eachUnshared(tree, this.#tree, this.#depth, (wanted, held) => {
      const { span, page } = (wanted ?? held) as Page;
      this.#write(span, page, wanted);
    });
    core.adoptPages(address);
    this.#tree = tree;
  }

  #write(span: number, page: number, content: Page | undefined): void {
    const memory = this.#memory;
    const { data, end, kind, role } = this.#plan.spans[span];
    const start = data + page * STATE_PAGE_BYTES;
    const [length, room] = [content?.bytes.length ?? 0, Math.min(STATE_PAGE_BYTES, end - start)];
    if (content) memory.bytes.set(content.bytes, start);
    if (length < room) memory.bytes.fill(0, start + length, start + room);
    memory.core.touch(this.#plan.address, start, 1);
    if (kind && role === ROLE.stamps) markPresent(memory, kind, (start - data) / 4, (start - data + room) / 4);
  }
}
