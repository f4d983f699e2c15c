// Runs the first run's inputs again under watches that are too slow for it, or that could disturb it.

import { Entities } from "../../ecs/entities/entities.ts";
import { RetickError } from "../../errors.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { withView } from "../overlay.ts";
import { withSortsWatched } from "./comparators.ts";
import { EntityWatch, type Slip } from "./entity-watch.ts";
import { finding, type Finding } from "./finding.ts";
import { replace } from "./hazards.ts";
import { digestNow, type TracedTick } from "./trace.ts";

const sortSlip = (fault: string): Slip => ({
  kind: "sort",
  subject: "",
  message: `It sorts with a comparator that ${fault}.`,
});

/** `start` starts a session of the simulation that it is given. */
export function lookClosely(
  simulation: Simulation,
  start: (rules: Simulation) => Session,
  trace: readonly TracedTick[],
): Finding[] {
  const watch = new EntityWatch();
  const found = new Map<string, Finding>();
  let [sortFault, hasSorted]: [string | undefined, boolean] = [undefined, false];
  let isOnCourse = true;

  const endStep = (session: Session, system: string, step: number): void => {
    // Asking a comparator again changes nothing, unless it draws or writes.
    if (hasSorted && isOnCourse && digestNow(session) !== trace[session.ticks].digests[step]) {
      sortFault ??= "draws random numbers or changes the world";
      isOnCourse = false;
    }
    for (const { kind, subject, message } of [...watch.takeSlips(), ...(sortFault ? [sortSlip(sortFault)] : [])]) {
      const key = [system, kind, subject].join();
      if (!found.has(key)) found.set(key, finding(kind, system, message, { tick: session.ticks }));
    }
    [sortFault, hasSorted] = [undefined, false];
  };
  const onSort = (probe: () => string | undefined): void => {
    hasSorted = true;
    sortFault ??= probe();
  };
  const run = (): void => {
    const session = start(withView(simulation, watch.viewOf));
    endStep(session, "setup", 0);
    while (isOnCourse && session.ticks < trace.length - 1 && !session.done) {
      const { frame, actions: logged, digests } = trace[session.ticks + 1];
      let step = 0;
      session.tick(frame, { logged, probe: (system) => endStep(session, system, step++) });
      endStep(session, "done", step);
      isOnCourse &&= digestNow(session) === digests.at(-1);
    }
    session.dispose();
  };

  // Every call that takes a component looks it up here, so a twin passes for its original.
  const { component } = Entities.prototype;
  const restore = replace(Entities.prototype, "component", function (this: Entities, key: unknown) {
    return component.call(this, watch.originals.get(key) ?? key);
  });
  try {
    withSortsWatched(onSort, run);
  } catch (error) {
    // Code that needs the real columns, as bitECS's queries do, cannot be watched any further.
    if (!(error instanceof RetickError)) throw error;
  } finally {
    restore();
  }
  return [...found.values()];
}
