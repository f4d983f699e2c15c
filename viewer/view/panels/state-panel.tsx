import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { pathOf } from "../../../src/ecs/state/paths.ts";
import { isCount } from "../../../src/ecs/state/state-reader.ts";
import { liveView, type ViewColumn } from "../../../src/inspect/state-view.ts";
import type { Plotted } from "../../jobs/series.ts";
import { valueText } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import { idOf } from "../marks.ts";
import { Links } from "./links.tsx";

const MOST_ELEMENTS = 32;
const MOST_CHARACTERS = 200;

function Picker({ desk: { viewer, act } }: { desk: Desk }): VNode {
  const { kinds, stamps, first } = viewer.session.world;
  const { selection } = viewer;
  const select = (kind: string, wanted: number): void => {
    const slot = Math.max(0, Math.min(kinds[kind].capacity - 1, Math.floor(wanted) || 0));
    viewer.selection = { kind, slot, stamp: stamps[kinds[kind].begin + slot] };
  };
  const pick = (kind: string): void => {
    if (kind === "") viewer.selection = undefined;
    else select(kind, kinds[kind].count > 0 ? first(kind) - kinds[kind].begin : 0);
  };
  return (
    <div class="row">
      <select
        aria-label="Kind"
        value={selection?.kind ?? ""}
        onChange={({ currentTarget }) => act(() => pick(currentTarget.value))}
      >
        <option value="">The world</option>
        {Object.keys(kinds).map((kind) => (
          <option key={kind}>{kind}</option>
        ))}
      </select>
      {selection ? (
        <input
          type="number"
          aria-label="Slot"
          min={0}
          value={selection.slot}
          onInput={({ currentTarget }) => act(() => select(selection.kind, currentTarget.valueAsNumber))}
        />
      ) : (
        <span class="faint">or click an entity</span>
      )}
    </div>
  );
}

function Fields({ column, slot, onPlot }: { column: ViewColumn; slot: number; onPlot: (path: string) => void }): VNode {
  const { info } = column.reader;
  const { name } = info;
  const length = column.reader.lengthAt(slot);
  const row = (_: unknown, element: number): VNode => {
    const value = column.value(slot, element);
    const label = name.slice(name.indexOf(".") + 1) + (info.length === undefined ? "" : `[${element}]`);
    const path = pathOf(info, slot * (info.length ?? 1) + element);
    return (
      <button
        class="field"
        key={element}
        data-path={path}
        disabled={typeof value === "string" || value === null}
        title={path}
        onClick={() => onPlot(path)}
      >
        <span>{label}</span>
        <code>{valueText(value).slice(0, MOST_CHARACTERS)}</code>
      </button>
    );
  };
  if (length <= 4 && !column.reader.counts) return <>{Array.from({ length }, row)}</>;
  return (
    <details>
      <summary>
        {name.slice(name.indexOf(".") + 1)} (
        {length > MOST_ELEMENTS ? `the first ${MOST_ELEMENTS} of ${length}` : length})
      </summary>
      {Array.from({ length: Math.min(length, MOST_ELEMENTS) }, row)}
    </details>
  );
}

export function StatePanel({ desk, onPlot }: { desk: Desk; onPlot: (plotted: Plotted) => void }): VNode {
  const { session, selection } = desk.viewer;
  const view = useMemo(() => liveView(session), []);
  const slot = selection?.slot ?? 0;
  const groups = new Map<string, ViewColumn[]>();
  for (const column of view) {
    const { kind, name } = column.reader.info;
    const [group, field] = name.split(".");
    // A column with no field is the stamp, or says who has an optional component.
    if (isCount(column.reader.info)) continue;
    if (kind !== selection?.kind || !column.has(slot) || (!field && column.value(slot) !== true)) continue;
    groups.set(group, [...(groups.get(group) ?? []), ...(field ? [column] : [])]);
  }
  return (
    <>
      <Picker desk={desk} />
      {selection && idOf(session, selection) === undefined ? (
        <p class="faint">This {selection.kind} is not alive at this tick.</p>
      ) : (
        <>
          <p class="faint">Click a number to plot it over time.</p>
          {[...groups].map(([group, columns]) => (
            <section key={group}>
              <h2>{group}</h2>
              {columns.map((column) => (
                <Fields
                  key={column.reader.info.name}
                  column={column}
                  slot={slot}
                  onPlot={(path) => onPlot({ path, stamp: selection?.stamp })}
                />
              ))}
            </section>
          ))}
          {selection && <Links desk={desk} id={idOf(session, selection) as number} />}
        </>
      )}
    </>
  );
}
