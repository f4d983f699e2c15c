import type { VNode } from "preact";
import type { ReadonlyRows } from "../../../src/ecs/events/table.ts";
import type { Fields } from "../../../src/ecs/schema/fields.ts";
import { count, membersText } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";

const MOST_ROWS = 8;

function Tables({ title, tables }: { title: string; tables: object }): VNode {
  const filled = Object.entries(tables as Record<string, ReadonlyRows<Fields>>).filter(([, table]) => table.count > 0);
  return (
    <section>
      <h2>{title}</h2>
      {filled.length === 0 && <p class="faint">None in this tick.</p>}
      {filled.map(([name, table]) => (
        <div class="rows" key={name}>
          <b>
            {name} × {count(table.count)}
          </b>
          {Array.from({ length: Math.min(table.count, MOST_ROWS) }, (_, row) => (
            <code>{membersText(table.at(row))}</code>
          ))}
        </div>
      ))}
    </section>
  );
}

export function EventsPanel({ desk: { viewer } }: { desk: Desk }): VNode {
  const { session, log, target, failure } = viewer;
  if (viewer.isAtBareKeyframe) return <p class="faint">This state is a stored keyframe, which holds no events.</p>;
  if (target !== undefined || failure || log.last?.tick !== session.ticks)
    return <p class="faint">No tick has just been played.</p>;
  const { inputs, events, commands } = session.world;
  return (
    <>
      <section class="rows">
        <h2>Inputs and actions</h2>
        {inputs.map((input, player) => {
          const values = Object.keys(session.simulation.definition.schema.input).map((name) => [name, input[name]]);
          return <code>{membersText({ player, ...Object.fromEntries(values) })}</code>;
        })}
        {log.last.actions.map((action) => (
          <code>{membersText(action)}</code>
        ))}
      </section>
      <Tables title="Events" tables={events} />
      <Tables title="Commands" tables={commands} />
    </>
  );
}
