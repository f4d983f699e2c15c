import { Fragment, type VNode } from "preact";
import type { SystemState } from "../../../src/sim/compiled/execution.ts";
import type { SourceLine } from "../../../src/wasm/compiled-format.ts";
import { Meter } from "../../ui/parts.tsx";
import { useShell } from "../../ui/shell.ts";
import type { Viewer } from "../viewer.ts";

/** Before this, the costliest system is a matter of chance. */
const ENOUGH_TICKS = 60;

const placeOf = ({ file, line }: SourceLine): string => (file ? `${file.replace(/.*[/\\]/, "")}:${line}: ` : "");

/** Why it is not compiled, or for the costliest system what would make it faster. */
function reasonOf({ fallback, retreat, advice }: SystemState, isCostliest: boolean): string | undefined {
  if (retreat) return `${placeOf(retreat)}its compiled form was given up, as ${retreat.why}.`;
  const cause = fallback ?? (isCostliest ? advice : undefined);
  return cause && `${placeOf(cause)}${cause.construct}. ${cause.remedy}`;
}

export function SystemCosts({ viewer: { session, log } }: { viewer: Viewer }): VNode {
  const { program } = useShell();
  const msOf = ({ name }: SystemState): number => log.milliseconds.get(name) ?? 0;
  const systems = session.pipeline.execution.describe().sort((a, b) => msOf(b) - msOf(a));
  const whyNone =
    session.backend === "ts" ? "The ts backend runs every system as TypeScript." : program.whyNotCompiled();
  return (
    <>
      {whyNone && <p class="doubt">{whyNone}</p>}
      <table aria-label="Cost by system">
        <thead>
          <tr>
            <th colSpan={2}>Cost by system</th>
            <th>Runs as</th>
            <th>µs</th>
          </tr>
        </thead>
        <tbody>
          {systems.map((system, rank) => {
            const { name, as, lanes } = system;
            const reason = reasonOf(system, rank === 0 && log.ticks >= ENOUGH_TICKS);
            return (
              <Fragment key={name}>
                <tr>
                  <td>{name}</td>
                  <td class="bar">
                    <Meter label={name} share={msOf(system) / msOf(systems[0])} />
                  </td>
                  <td title={lanes > 1 ? `in ${lanes} SIMD lanes` : undefined}>{as}</td>
                  <td>{log.ticks > 0 && ((msOf(system) * 1000) / log.ticks).toFixed(1)}</td>
                </tr>
                {reason && (
                  <tr>
                    <td colSpan={4} class={as === "typescript" ? "reason doubt" : "reason faint"}>
                      {reason}
                    </td>
                  </tr>
                )}
              </Fragment>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
