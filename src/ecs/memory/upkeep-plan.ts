// The records of assembly/ecs/upkeep.ts, links.ts and watch.ts.

import { copyComponentOf, GONE, goneKindOf, isHidden, linkComponentOf, targetComponentOf } from "../schema/hidden.ts";
import type { Schema, WatchSpec } from "../schema/schema.ts";
import { planPages, type PagePlan } from "../state/page-plan.ts";
import type { StatePlan } from "../state/state-plan.ts";
import { LINKS, RINGS, UPKEEP, WATCH, wordsOf } from "./abi.ts";
import type { KindPlan, StateLayout } from "./layout.ts";
import type { ColumnPlan, Planner } from "./planner.ts";

export interface WatchPlan extends WatchSpec {
  readonly address: number;
  readonly flags: number;
  readonly ids: number;
}

export interface UpkeepPlan {
  readonly address: number;
  readonly pages: PagePlan | undefined;
  readonly watches: readonly WatchPlan[];
  /** The address space that all of it takes. */
  readonly bytes: number;
}

const kindNamed = ({ kinds }: StateLayout, name: string): KindPlan =>
  kinds.find((kind) => kind.name === name) as KindPlan;

function planLinks(planner: Planner, schema: Schema, layout: StateLayout, name: string): number {
  const { from, to, onDespawn } = schema.relations[name];
  const { columns } = layout.components[linkComponentOf(name)];
  const column = (field: string): ColumnPlan => columns.find((each) => each.name === field) as ColumnPlan;
  const rings = (end: string, way: string, holder: string, kinds: readonly string[]): number =>
    planner.words(
      wordsOf(RINGS, {
        ends: planner.handle(column(end)),
        next: column(`$next${way}`).address,
        previous: column(`$previous${way}`).address,
        first: layout.components[holder].columns[0].address,
        kinds: planner.words(layout.kinds.map((kind) => Number(kinds.includes(kind.name)))),
      }),
    );
  return planner.words(
    wordsOf(LINKS, {
      kind: kindNamed(layout, name).address,
      sources: rings("source", "From", name, from),
      targets: rings("target", "To", targetComponentOf(name), to),
      linked: layout.components[name].address,
      cascades: Number(onDespawn === "cascade"),
    }),
  );
}

function planWatch(planner: Planner, layout: StateLayout, spec: WatchSpec, pager: number | undefined): WatchPlan {
  const { columns, present } = layout.components[spec.component];
  const [had, ...copies] = layout.components[copyComponentOf(spec)].columns;
  const [flags, ids, goneBits] = [1, 4, 1 / 8].map((bytes) => planner.reservePadded(had.rows * bytes));
  const holding = layout.kinds.map(({ has, may }) =>
    has.includes(spec.component) ? 1 : may.includes(spec.component) ? 2 : 0,
  );
  const words = wordsOf(WATCH, {
    ...{ header: planner.header, pager, holding: planner.words(holding), present: present?.address, had: had.address },
    ...planner.extents(columns.filter(({ name }) => !isHidden(name))),
    copies: planner.extents(copies).extents,
    gone: kindNamed(layout, goneKindOf(spec)).address,
    goneIds: planner.handle(layout.components[GONE].columns[0]),
    ...{ flags, ids, goneBits },
  });
  return { ...spec, address: planner.words(words), flags, ids };
}

export function planUpkeep(
  planner: Planner,
  schema: Schema,
  layout: StateLayout,
  state: StatePlan,
  context: number,
): UpkeepPlan | undefined {
  const start = planner.top;
  const pages = schema.hash === "paged" ? planPages(planner, state, context) : undefined;
  const relations = Object.keys(schema.relations).map((name) => planLinks(planner, schema, layout, name));
  const watches = schema.watches.map((spec) => planWatch(planner, layout, spec, pages?.address));
  if (planner.top === start) return undefined;
  const words = wordsOf(UPKEEP, {
    ...{ header: planner.header, pager: pages?.address, released: planner.reserve(layout.kinds.length * 4) },
    ...{ relations: planner.words(relations), relationCount: relations.length },
    ...{ watches: planner.words(watches.map(({ address }) => address)), watchCount: watches.length },
  });
  return { address: planner.words(words), pages, watches, bytes: planner.top - start };
}
