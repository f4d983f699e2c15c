// The actions that wait in a save. Their bytes mean something only under the rules that made them.

import { readsOf } from "../ecs/schema/field-types.ts";
import type { Payload } from "../ecs/schema/payload.ts";
import { scalarOf } from "../ecs/schema/scalars.ts";
import { mapValues } from "../ecs/schema/schema.ts";
import { messageOf } from "../errors.ts";
import { incompatible } from "../replay/format/identity.ts";
import { isObject, type JsonObject } from "../replay/format/json.ts";
import { ensure } from "../replay/format/tables.ts";
import type { EncodedAction } from "../sim/actions.ts";
import type { Session } from "../sim/session.ts";

export function waitingValues({ submitted, world, simulation: { actionTypes } }: Session): JsonObject[] | undefined {
  if (submitted.every(({ payload }) => payload.length === 0)) return undefined;
  const refOf = (id: unknown): unknown => (Array.isArray(id) ? id.map(refOf) : world.ref(id as number));
  return submitted.map((action) => {
    const fields = actionTypes.get(action.type).spec.payload ?? {};
    const values = actionTypes.decode(actionTypes.resolve(action, world));
    return mapValues(values, (value, name) => (readsOf(scalarOf(fields[name])) === "entity" ? refOf(value) : value));
  });
}

export function asPayloads(list: unknown): JsonObject[] {
  ensure(Array.isArray(list) && list.every(isObject), "the values of its waiting actions are malformed");
  return list;
}

/** JSON has turned some numbers into text or narrowed them. */
export function payloadFromJson({ scalars, counted }: Payload, payload: object): object {
  return mapValues(payload as JsonObject, (given, name) => {
    if (counted.some((member) => member.name === name && member.isText)) return given;
    const reads = [...scalars.members, ...counted].find((member) => member.name === name)?.type.reads;
    const valueOf = (value: unknown): unknown => {
      if (reads === "bigint") return /^-?\d+$/.test(String(value)) ? BigInt(value as string) : value;
      return typeof value === "string" && reads !== "name" ? Number(value) : value;
    };
    return Array.isArray(given) ? given.map(valueOf) : valueOf(given);
  });
}

/** Submits them again by their fields' names, in a session of later rules. */
export function resubmit(session: Session, actions: readonly EncodedAction[], values: readonly JsonObject[]): void {
  for (const [index, { type, player }] of actions.entries()) {
    try {
      const payload = payloadFromJson(session.simulation.actionTypes.get(type).struct, values[index]);
      session.submit({ type, player, payload } as never);
    } catch (error) {
      incompatible(`The save has a waiting action "${type}" that these rules do not take. ${messageOf(error)}`);
    }
  }
}
