import type { VNode } from "preact";
import { count } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import type { Viewer } from "../viewer.ts";
import { SystemCosts } from "./system-costs.tsx";

function Draws({ viewer: { log, session } }: { viewer: Viewer }): VNode {
  const marks = log.last?.tick === session.ticks ? log.last.rngMarks : undefined;
  const drawsNow = (phase: string): string =>
    marks ? count(marks.reduce((sum, mark) => sum + (mark.phase === phase ? mark.draws : 0), 0)) : "";
  return (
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
  );
}

export function CostPanel({ desk: { viewer, act } }: { desk: Desk }): VNode {
  const { log, session } = viewer;
  const milliseconds = [...log.milliseconds.values()].reduce((sum, ms) => sum + ms, 0);
  return (
    <>
      {log.ticks === 0 ? (
        <p class="faint">Play or step, to time the systems.</p>
      ) : (
        <div class="row spread">
          <span>
            {((milliseconds * 1000) / log.ticks).toFixed(1)} µs a tick, over {count(log.ticks)}{" "}
            {log.ticks === 1 ? "tick" : "ticks"} on {session.backend}
          </span>
          <button onClick={() => act(() => log.clear())}>Reset</button>
        </div>
      )}
      {!crossOriginIsolated && <p class="faint">This host gives the page a coarse clock, so let many ticks pass.</p>}
      <SystemCosts viewer={viewer} />
      {log.draws.size > 0 && <Draws viewer={viewer} />}
    </>
  );
}
