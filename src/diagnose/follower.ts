import { Field } from "../ecs/schema/fields.ts";
import type { Settings, SettingsSpec } from "../ecs/schema/settings.ts";
import { startAs, type EngineOptions } from "../replay/format/identity.ts";
import type { Replay } from "../replay/play/replay.ts";
import type { AnyAction, EncodedAction } from "../sim/actions.ts";
import type { DiagnosticOptions } from "../sim/diagnostics.ts";
import type { Session } from "../sim/session.ts";
import type { Simulation } from "../sim/simulation.ts";
import { carryOver } from "./shared-columns.ts";

/** The values that a declaration still has a place for. */
function declaredIn(spec: SettingsSpec, values: Settings): Settings {
  const kept = Object.entries(spec).flatMap(([name, entry]) => {
    if (values[name] === undefined) return [];
    return [[name, entry instanceof Field ? values[name] : declaredIn(entry, values[name] as Settings)]];
  });
  return Object.fromEntries(kept);
}

const areAlike = (a: object | undefined, b: object | undefined): boolean =>
  a === b || JSON.stringify(a, spellBigint) === JSON.stringify(b, spellBigint);
const spellBigint = (_name: string, value: unknown): unknown => (typeof value === "bigint" ? String(value) : value);

/**
 * Plays what a replay plays on another build, which the file's claims and declarations do not bind. Settings, inputs and
 * payloads go by name, and what the build adds to them is neutral.
 */
export class Follower {
  readonly session: Session;
  /** The first action that it has rejected. */
  rejected: { readonly type: string; readonly reason: string } | undefined;
  readonly #leader: Replay;
  readonly #hasSameInput: boolean;

  constructor(simulation: Simulation, leader: Replay, options: EngineOptions) {
    const { header, limits } = leader.recording;
    const { schema } = simulation.definition;
    const settings = declaredIn(schema.settings, header.settings);
    this.session = startAs(simulation, { ...header, settings, assets: simulation.assetDigests }, limits, options);
    this.#leader = leader;
    this.#hasSameInput = areAlike(schema.input, leader.session.simulation.definition.schema.input);
  }

  /** Takes the leader's state, for a stretch that does not begin at the seed. */
  catchUp(): void {
    const snapshot = this.#leader.session.snapshot();
    this.session.restore({ ...snapshot, state: carryOver(snapshot.state, this.session.state) });
  }

  /** Runs the tick that the leader ran last. */
  step(diagnostics?: DiagnosticOptions): void {
    const { actions } = this.#leader;
    const inputs = this.#hasSameInput ? this.#leader.frame : this.#inputsByName();
    if (actions.length === 0) return void this.session.tick(inputs, diagnostics);
    const result = this.session.tick(inputs, { ...diagnostics, actions: actions.map(this.#ownAction) as never });
    const outcomes = result.actions as readonly { type: string; reason?: string }[];
    this.rejected ??= outcomes.find(({ reason }) => reason !== undefined) as Follower["rejected"];
  }

  #inputsByName(): Settings[] {
    const { frame, session } = this.#leader;
    const [{ input }, own] = [session.simulation, this.session.simulation.definition.schema.input];
    const view = new DataView(frame.buffer);
    return Array.from({ length: session.players }, (_, player) =>
      declaredIn(own, input.read(view, player * input.bytes)),
    );
  }

  readonly #ownAction = (action: EncodedAction): EncodedAction | AnyAction => {
    const [theirs, ours] = [this.#leader.session, this.session].map(({ simulation }) => simulation.actionTypes);
    const { payload: fields = {} } = ours.get(action.type).spec;
    if (areAlike(fields, theirs.get(action.type).spec.payload ?? {})) return action;
    return { ...action, payload: declaredIn(fields, theirs.decode(action)) };
  };
}
