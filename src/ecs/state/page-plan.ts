// The records of assembly/hash/pages.ts.

import { PAGER, SPAN, wordsOf } from "../memory/abi.ts";
import type { KindPlan } from "../memory/layout.ts";
import type { Planner } from "../memory/planner.ts";
import { SCALAR_TYPES, type ScalarType } from "../schema/field-types.ts";
import type { StatePlan } from "./state-plan.ts";

export const STATE_PAGE_BYTES = 1024;
export const ROLE = { values: 0, stamps: 1, presence: 2 };

/** One column of the state, up to its kind's capacity. */
export interface Span {
  readonly data: number;
  readonly end: number;
  readonly rowBytes: number;
  readonly kind: KindPlan | undefined;
  readonly column: number;
  readonly role: number;
  readonly firstPage: number;
}

export interface PagePlan {
  readonly address: number;
  /** By address. */
  readonly spans: readonly Span[];
  readonly pageCount: number;
  readonly lengths: number;
  readonly changed: number;
}

export function planPages(planner: Planner, { columns, extents }: StatePlan, context: number): PagePlan {
  let pageCount = 0;
  const spans = [...extents.entries()]
    .sort(([, a], [, b]) => a.address - b.address)
    .map(([column, { address: data, rowBytes, kind }]): Span => {
      const [{ name }, bytes, firstPage] = [columns[column], rowBytes * (kind?.capacity ?? 1), pageCount];
      const role = !kind || name.includes(".") ? ROLE.values : name === "stamp" ? ROLE.stamps : ROLE.presence;
      pageCount += Math.ceil(bytes / STATE_PAGE_BYTES);
      return { data, end: data + bytes, rowBytes, kind, column, role, firstPage };
    });
  const records = spans.flatMap((span) => {
    const { isFloat, bytes } = SCALAR_TYPES[columns[span.column].type as ScalarType];
    return wordsOf(SPAN, { ...span, kind: span.kind?.address, floatBytes: isFloat ? bytes : 0 });
  });
  const [terms, lengths, flags, written, changed] = [8, 2, 1, 8, 8].map((bytes) => planner.reserve(pageCount * bytes));
  const words = wordsOf(PAGER, {
    ...{ context, spans: planner.words(records), spanCount: spans.length, isAllWritten: 1 },
    ...{ terms, lengths, flags, written, changed },
  });
  return { address: planner.words(words), spans, pageCount, lengths, changed };
}
