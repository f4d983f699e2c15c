// Reads desync reports: which machine went wrong, and in which fields.

import { hexToBytes } from "@noble/hashes/utils.js";
import type { Struct } from "../ecs/schema/struct.ts";
import { RetickError } from "../errors.ts";
import { diffStates, type Divergence } from "../replay/verify/divergence.ts";
import { identityOf, type EngineOptions } from "../replay/format/identity.ts";
import type { DesyncReport, TriedAction } from "../net/desync-report.ts";
import { loadSave } from "../saves/save.ts";
import { payloadFromJson } from "../saves/waiting.ts";
import type { Session } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import { identityCauses, originCauses } from "./causes.ts";
import type { Diff } from "./diff-recordings.ts";
import { stepsOf, writersOf, type Step, type Tick } from "./steps.ts";
import { actionDifferences, inputDifferences, turnDivergence } from "./turn-differences.ts";

type Open = (save: object) => Session;

const inWindow = ({ actions, lastAgreedTick }: DesyncReport): TriedAction[] =>
  actions.filter(({ tick }) => tick > (lastAgreedTick ?? 0));

interface Rerun {
  readonly session: Session;
  readonly actions: readonly object[];
  /** Of the last tick. */
  readonly steps: readonly Step[];
}

/** Runs the report's ticks here, from its last agreed snapshot. */
function rerun(report: DesyncReport, open: Open): Rerun {
  const session = open(report.lastAgreed ?? report.firstDisagreeing);
  if (!report.lastAgreed) session.reset();
  const { actionTypes } = session.simulation;
  const tried = inWindow(report);
  const outcomes: object[] = [];
  let steps: Step[] = [];
  for (const frame of report.frames) {
    if (session.done) break;
    const next = session.ticks + 1;
    const actions = tried.flatMap(({ tick, type, player, payload }) =>
      tick === next ? { type, player, payload: payloadFromJson(actionTypes.get(type).struct, payload) } : [],
    );
    const tick: Tick = (diagnostics) => {
      const result = session.tick(hexToBytes(frame), { ...diagnostics, actions: actions as never });
      outcomes.push(...(result.actions as readonly object[]).map((action) => ({ tick: next, ...action })));
    };
    if (next === report.tick) steps = stepsOf(session, session.snapshot(), tick);
    else tick();
  }
  return { session, actions: outcomes, steps };
}

const listOf = (players: readonly number[]): string => `player${players.length > 1 ? "s" : ""} ${players.join(", ")}`;

/** Sorts the players by whether their hash is the one that the ticks give here. */
function verdictOn({ hashes, player }: DesyncReport, { stateHash, commandHash }: Session, isAlone: boolean): string {
  const wrong = hashes.flatMap((hash, at) =>
    !hash.stateHash || (hash.stateHash === stateHash && hash.commandHash === commandHash) ? [] : at,
  );
  if (wrong.length === hashes.filter((hash) => hash.stateHash).length) {
    return "Run again here, the ticks give no peer's hash: this is another build, or the simulation is not deterministic. Try `retick check`.";
  }
  const ask =
    isAlone && !wrong.includes(player)
      ? ` This report is player ${player}'s, so get one from there to see the fields.`
      : "";
  return `Run again here, the ticks give every peer's hash but that of ${listOf(wrong)}, so the fault is there.${ask}`;
}

function blame({ steps }: Rerun, { fields: [first], tick, lastGoodTick }: Divergence): string[] {
  if (!first || lastGoodTick !== tick - 1) return [];
  const writers = writersOf(steps, first.path);
  if (writers.length > 0) return [`In this tick, ${first.path} is written by: ${writers.join(", ")}.`];
  return [`No system writes ${first.path} in this tick here, so look for a write from outside, as by a renderer.`];
}

function stateDivergence(report: DesyncReport, expected: Session, actual: Session): Divergence {
  const differences = diffStates(expected.state.copy(), actual.state.copy());
  const isCommand = report.hashes.every(({ stateHash }) => !stateHash || stateHash === expected.stateHash);
  return {
    tick: report.tick,
    lastGoodTick: report.lastAgreedTick,
    channel: isCommand ? "command" : "state",
    ...differences,
  };
}

function turnsBetween(a: DesyncReport, b: DesyncReport, input: Struct): Divergence | null {
  for (const [index, frame] of a.frames.entries()) {
    const tick = a.tick - a.frames.length + index + 1;
    const [first, second] = [a, b].map(({ actions }) => actions.filter((action) => action.tick === tick));
    const inputs = inputDifferences(input, hexToBytes(frame), hexToBytes(b.frames[index]));
    const found = turnDivergence(tick, inputs, actionDifferences(first, second));
    if (found) return { ...found, lastGoodTick: a.lastAgreedTick };
  }
  return null;
}

function explain(
  a: DesyncReport,
  b: DesyncReport | undefined,
  open: Open,
): Pick<Diff, "divergence" | "effect" | "cause"> {
  const here = rerun(a, open);
  const own = open(a.firstDisagreeing);
  const other = b && open(b.firstDisagreeing);
  if (
    b &&
    other &&
    (b.tick !== a.tick ||
      b.lastAgreedTick !== a.lastAgreedTick ||
      identityCauses(identityOf(own), identityOf(other)).length > 0)
  ) {
    throw new RetickError("usage", "The reports are of different desyncs. Give two from one match, or one alone.");
  }
  const state = other ? stateDivergence(a, own, other) : stateDivergence(a, here.session, own);
  const outcomes = turnDivergence(a.tick, [], actionDifferences(here.actions, inWindow(a)));
  const turn = b
    ? turnsBetween(a, b, own.simulation.input)
    : outcomes && { ...outcomes, lastGoodTick: a.lastAgreedTick };
  if (turn && b)
    return { divergence: turn, effect: state, cause: `The peers' ${turn.channel}s differ at tick ${turn.tick}.` };
  const build = own.simulation.build;
  const origins = b
    ? originCauses(a, b)
    : a.build === build
      ? []
      : [`The report's build is ${a.build}, and this one is ${build}. Another bundler alone would do that.`];
  const cause = [verdictOn(a, here.session, !b), ...blame(here, state), ...origins].join(" ");
  return turn ? { divergence: turn, effect: state, cause } : { divergence: state, cause };
}

/** With one report, `expected` is what its ticks give here. With two, it is the first peer's value. */
export function diffDesync(
  simulation: Simulation,
  a: DesyncReport,
  b?: DesyncReport,
  { backend, threads }: EngineOptions = {},
): Diff {
  const sessions: Session[] = [];
  const open: Open = (save) =>
    sessions[sessions.push(loadSave(simulation, JSON.stringify(save), { backend, threads })) - 1];
  try {
    return { status: "diverged", compared: a.frames.length, ...explain(a, b, open) };
  } finally {
    for (const session of sessions) session.dispose();
  }
}
