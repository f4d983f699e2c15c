import type { VNode } from "preact";
import type { Divergence, FieldDifference } from "../../../src/replay/verify/divergence.ts";
import { count, valueText } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import type { Viewer } from "../viewer.ts";

export type Differences = Pick<Divergence, "fields" | "fieldCount">;

/** Whose values a column holds, and where they come from. */
export type Heading = readonly [name: string, origin: string];

interface Props extends Differences {
  readonly desk: Desk;
  readonly title: string;
  /** For the expected side, and the actual one. */
  readonly headings: readonly [Heading, Heading];
}

const MOST_CHARACTERS = 60;
/** Further apart than this, two values differ by more than rounding. */
const CLOSE_ULPS = 10_000;

/** Selects the entity that a path names, if it names one. */
function selectPath(viewer: Viewer, path: string): void {
  const [, kind, slot] = /^(\w+)\[(\d+)\]\./.exec(path) ?? [];
  const { kinds, stamps } = viewer.session.world;
  if (Object.hasOwn(kinds, kind))
    viewer.selection = { kind, slot: Number(slot), stamp: stamps[kinds[kind].begin + Number(slot)] };
}

export function FieldTable({ desk, title, headings, fields, fieldCount = fields.length }: Props): VNode {
  const { viewer, lookout, act } = desk;
  // The side that is drawn as rings has their colour.
  const looks = viewer.comparison.against === "keyframes" ? ["other", ""] : ["", "other"];
  const row = ({ path, expected, actual, expectedHex, actualHex, ulps }: FieldDifference): VNode => (
    <button
      class="field difference"
      key={path}
      onClick={() => act(() => (selectPath(viewer, path), lookout.setMode("follow")))}
    >
      <span>{path}</span>
      {[expected, actual].map((value, side) => (
        <code class={looks[side]} title={[expectedHex, actualHex][side]}>
          {value === null ? "(none)" : valueText(value).slice(0, MOST_CHARACTERS)}
        </code>
      ))}
      <small>{ulps !== null && ulps < CLOSE_ULPS && `${count(ulps)} ULP`}</small>
    </button>
  );
  return (
    <section aria-label={title}>
      <h2>
        {title}: {count(fieldCount)} {fieldCount === 1 ? "field" : "fields"}
      </h2>
      <div class="field difference sides">
        {headings.map(([name, origin], side) => (
          <p>
            <code class={looks[side]}>{name}</code> <small>{origin}</small>
          </p>
        ))}
      </div>
      {fields.map(row)}
      {fieldCount > fields.length && <p class="faint">and {count(fieldCount - fields.length)} more</p>}
    </section>
  );
}
