import type { SystemState } from "../sim/compiled/execution.ts";
import type { Fallback, SourceLine } from "../wasm/compiled-format.ts";

/** Why a system is slower than it could be. The file is empty where no line is to blame. */
export interface SystemNote extends SourceLine {
  readonly system: string;
  readonly kind: "fallback" | "retreat" | "advice";
  readonly message: string;
}

function noteOf(system: string, kind: SystemNote["kind"], { file, line, construct, remedy }: Fallback): SystemNote {
  return { system, kind, file, line, message: `${construct}. ${remedy}` };
}

/** The costliest system's come first, and only it gets advice. `costs` are by name. */
export function notesOn(states: readonly SystemState[], costs: Readonly<Record<string, number>>): SystemNote[] {
  const byCost = states.toSorted((a, b) => costs[b.name] - costs[a.name]);
  return byCost.flatMap(({ name, fallback, retreat, advice }, rank) => {
    const notes: SystemNote[] = [];
    if (fallback) notes.push(noteOf(name, "fallback", fallback));
    if (retreat) {
      const { file, line, why } = retreat;
      notes.push({ system: name, kind: "retreat", file, line, message: `${why}.` });
    }
    if (advice && rank === 0) notes.push(noteOf(name, "advice", advice));
    return notes;
  });
}
