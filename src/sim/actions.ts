import type { Ref } from "../ecs/entities/entities.ts";
import { NONE } from "../ecs/memory/abi.ts";
import type { Fields, ValuesOf } from "../ecs/schema/fields.ts";
import type { Shape } from "../ecs/schema/schema.ts";
import { Payload } from "../ecs/schema/payload.ts";
import { idIn, STAMPED, type Struct } from "../ecs/schema/struct.ts";
import type { FieldsOf, World } from "../ecs/world.ts";
import { RetickError, show, unknownName } from "../errors.ts";
import type { Action, ActionSpec, Definition } from "./definition.ts";

/** An action that is well formed and quantised, as logs and snapshots keep it. */
export interface EncodedAction {
  readonly type: string;
  readonly player: number;
  readonly payload: Uint8Array;
}

export type Verdict = { readonly accepted: true } | { readonly accepted: false; readonly reason: string };
export type ActionOutcome<Actions> = {
  [Type in keyof Actions & string]: {
    readonly type: Type;
    readonly player: number;
    readonly payload: Partial<ValuesOf<FieldsOf<Actions[Type]>>>;
  };
}[keyof Actions & string] &
  Verdict;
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

/** An id keeps its entity's stamp, so that it does not come to mean another that takes the slot. */
function stamped(value: unknown, world: World<Shape>): bigint | undefined {
  const isRef = typeof value === "object" && (value === null || "stamp" in value);
  const id = isRef ? world.deref(value as Ref | null) : value;
  if (typeof id !== "number" || !world.isAlive(id)) return isRef ? 0n : undefined;
  return STAMPED | (BigInt(world.stamps[id]) << 31n) | BigInt(id);
}

/** A simulation's actions, by type. */
export class ActionTypes {
  readonly largestPayload: number;
  readonly #types: ReadonlyMap<string, { spec: ActionSpec<Shape>; struct: Payload }>;

  constructor(definition: Definition) {
    const specs = Object.entries(definition.behaviour.actions ?? {});
    this.#types = new Map(specs.map(([type, spec]) => [type, { spec, struct: new Payload(spec.payload ?? {}) }]));
    this.largestPayload = Math.max(0, ...Array.from(this.#types.values(), ({ struct }) => struct.bytes));
  }

  get(type: string): { spec: ActionSpec<Shape>; struct: Payload } {
    const entry = this.#types.get(type);
    if (!entry) throw new RetickError("input", unknownName("action", type, this.#types.keys()));
    return entry;
  }

  /**
   * A malformed action is the caller's error, unlike one that the simulation rejects. `world` is the one in which its
   * references were chosen.
   */
  encode(action: AnyAction | EncodedAction, players: number, world?: World<Shape>): EncodedAction {
    if (!isObject(action)) throw new RetickError("input", `An action must be { type, payload }, not ${show(action)}.`);
    const { type, player = 0, payload = {}, ...rest } = action;
    const { struct } = this.get(type);
    const [stray] = Object.keys(rest).filter((name) => name !== "accepted" && name !== "reason");
    if (stray) throw new RetickError("input", `The action "${type}" has "${stray}" outside its payload.`);
    checkPlayer(player, players);
    if (!isObject(payload)) {
      throw new RetickError("input", `The payload of the action "${type}" must be an object, not ${show(payload)}.`);
    }
    if (payload instanceof Uint8Array) struct.check(payload, type);
    const bytes =
      payload instanceof Uint8Array
        ? payload
        : struct.encode(payload, type, world && ((value) => stamped(value, world)));
    requireRangedFields(struct.scalars, bytes, type);
    return { type, player, payload: bytes };
  }

  /** The action as it is applied and logged: each reference a plain id, or `NONE` if another entity has taken its slot. */
  resolve(action: EncodedAction, { stamps }: World<Shape>): EncodedAction {
    const places = this.get(action.type).struct.references(action.payload);
    if (places.length === 0) return action;
    const payload = new Uint8Array(action.payload);
    const view = viewOf(payload);
    for (const at of places) {
      const stored = view.getBigUint64(at, true);
      if (stored < STAMPED) continue;
      const [id, stamp] = [idIn(stored), Number((stored - STAMPED) >> 31n)];
      view.setBigUint64(at, BigInt(!stamps[id] || stamps[id] === stamp ? id + 1 : 0), true);
    }
    return { ...action, payload };
  }

  /** With a world, a reference to a dead entity reads as `NONE`. */
  decode({ type, payload }: EncodedAction, world?: World<Shape>): Record<string, unknown> {
    const { struct } = this.get(type);
    const values = struct.read(payload);
    const living = (id: unknown): unknown =>
      Array.isArray(id) ? id.map(living) : world?.isAlive(id as number) ? id : NONE;
    for (const { name, type } of world ? [...struct.scalars.members, ...struct.counted] : []) {
      if (type.reads === "entity") values[name] = living(values[name]);
    }
    return values;
  }
}
