import { NONE } from "../ecs/memory/abi.ts";
import type { Fields } from "../ecs/schema/fields.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import { Struct } from "../ecs/schema/struct.ts";
import type { World } from "../ecs/world.ts";
import { RetickError, show, unknownName } from "../errors.ts";
import type { Action, ActionSpec, Definition } from "./definition.ts";

/** An action that is well formed and quantised, as logs and snapshots keep it. */
export interface EncodedAction {
  readonly type: string;
  readonly player: number;
  readonly payload: Uint8Array;
}

export type Verdict = { readonly accepted: true } | { readonly accepted: false; readonly reason: string };
export type ActionOutcome<Actions> = Required<Action<Actions>> & Verdict;
export type AnyAction = Action<Record<string, Fields>>;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

/** A field that is left out is zero, and a handler relies on its range. */
function requireRangedFields({ members }: Struct, payload: Uint8Array, type: string): void {
  for (const { name, field, offset, read } of members) {
    const { min = 0, max = 0 } = field;
    if ((min <= 0 && max >= 0) || read(viewOf(payload), offset)) continue;
    throw new RetickError("input", `The action "${type}" needs the field "${name}", from ${min} to ${max}.`);
  }
}

export function checkPlayer(player: unknown, players: number): void {
  if (Number.isInteger(player) && (player as number) >= 0 && (player as number) < players) return;
  throw new RetickError("input", `There is no player ${show(player)}: this session has ${players}, counted from 0.`);
}

/** A simulation's actions, by type. */
export class ActionTypes {
  readonly largestPayload: number;
  readonly #types: ReadonlyMap<string, { spec: ActionSpec<Shape>; struct: Struct }>;

  constructor(definition: Definition) {
    const specs = Object.entries(definition.behaviour.actions ?? {});
    this.#types = new Map(specs.map(([type, spec]) => [type, { spec, struct: new Struct(spec.payload ?? {}) }]));
    this.largestPayload = Math.max(0, ...Array.from(this.#types.values(), ({ struct }) => struct.bytes));
  }

  get(type: string): { spec: ActionSpec<Shape>; struct: Struct } {
    const entry = this.#types.get(type);
    if (!entry) throw new RetickError("input", unknownName("action", type, this.#types.keys()));
    return entry;
  }

  /** A malformed action is the caller's error, unlike one that the simulation rejects. */
  encode(action: AnyAction | EncodedAction, players: number): EncodedAction {
    if (!isObject(action)) throw new RetickError("input", `An action must be { type, payload }, not ${show(action)}.`);
    const { type, player = 0, payload = {}, ...rest } = action;
    const { struct } = this.get(type);
    const [stray] = Object.keys(rest).filter((name) => name !== "accepted" && name !== "reason");
    if (stray) throw new RetickError("input", `The action "${type}" has "${stray}" outside its payload.`);
    checkPlayer(player, players);
    if (!isObject(payload)) {
      throw new RetickError("input", `The payload of the action "${type}" must be an object, not ${show(payload)}.`);
    }
    const bytes = payload instanceof Uint8Array ? payload : struct.neutral.slice();
    if (payload instanceof Uint8Array) struct.check(payload, type);
    else struct.write(viewOf(bytes), 0, payload, type);
    requireRangedFields(struct, bytes, type);
    return { type, player, payload: bytes };
  }

  /** With a world, a reference to a dead entity reads as `NONE`. */
  decode({ type, payload }: EncodedAction, world?: World<Shape>): Record<string, unknown> {
    const { struct } = this.get(type);
    const values = struct.read(viewOf(payload), 0);
    for (const { name, type } of struct.members) {
      if (type.reads === "entity" && world?.isAlive(values[name] as number) === false) values[name] = NONE;
    }
    return values;
  }
}
