import type { VNode } from "preact";
import { count } from "../../ui/format.ts";
import { Meter } from "../../ui/parts.tsx";
import type { Desk } from "../desk.ts";

export function CostPanel({ desk: { viewer, act } }: { desk: Desk }): VNode {
  const { log, session } = viewer;
  if (log.ticks === 0) return <p class="faint">Play or step, to time the systems.</p>;
  const costs = [...log.milliseconds].sort(([, a], [, b]) => b - a);
  const microseconds = (ms: number): string => ((ms * 1000) / log.ticks).toFixed(1);
  const forms = new Map(session.pipeline.execution.describe().map(({ name, as }) => [name, as]));
  const marks = log.last?.tick === session.ticks ? log.last.rngMarks : undefined;
  const drawsNow = (phase: string): string =>
    marks ? count(marks.reduce((sum, mark) => sum + (mark.phase === phase ? mark.draws : 0), 0)) : "";
  return (
    <>
      <div class="row spread">
        <span>
          {microseconds(costs.reduce((sum, [, ms]) => sum + ms, 0))} µs a tick, over {count(log.ticks)} ticks on{" "}
          {session.backend}
        </span>
        <button onClick={() => act(() => log.clear())}>Reset</button>
      </div>
      {!crossOriginIsolated && <p class="faint">This host gives the page a coarse clock, so let many ticks pass.</p>}
      <table aria-label="Random draws by phase">
        <thead>
          <tr>
            <th>Random draws by phase</th>
            <th>This tick</th>
            <th>Mean</th>
          </tr>
        </thead>
        <tbody>
          {[...log.draws].map(([phase, draws]) => (
            <tr key={phase}>
              <td>{phase}</td>
              <td>{drawsNow(phase)}</td>
              <td>{(draws / log.ticks).toFixed(2)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <table aria-label="Cost by system">
        <thead>
          <tr>
            <th colSpan={2}>Cost by system</th>
            <th>Runs as</th>
            <th>Mean µs</th>
          </tr>
        </thead>
        <tbody>
          {costs.map(([system, ms]) => (
            <tr key={system}>
              <td>{system}</td>
              <td class="bar">
                <Meter label={system} share={ms / costs[0][1]} />
              </td>
              <td>{forms.get(system)}</td>
              <td>{microseconds(ms)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
