import type { State } from "../ecs/state/snapshot.ts";
import type { EncodedAction } from "../sim/actions.ts";
import type { ListenerStates } from "../sim/listeners.ts";
import { ensure } from "../replay/format/tables.ts";
import type { Identity } from "../replay/format/identity.ts";
import { isObject, type JsonObject } from "../replay/format/json.ts";
import type { LogData, LoggedEvent } from "./log.ts";

/** What both forms of save hold. */
export interface SaveContents<Form = State> {
  readonly identity: Identity;
  readonly tick: number;
  /** A JSON save that was edited on purpose leaves it out. */
  readonly stateHash: string | undefined;
  readonly commandHash: string;
  readonly state: Form;
  readonly submitted: readonly EncodedAction[];
  /** Their payloads by name. A save of release 0.1.0 has none. */
  readonly submittedValues?: readonly JsonObject[];
  readonly listeners: ListenerStates;
  readonly log: LogData | undefined;
}

/** A JSON save's state, which becomes bytes only by a simulation's columns. */
export interface Values {
  readonly values: JsonObject;
}

export function asEvents(list: unknown): LoggedEvent[] {
  ensure(Array.isArray(list), "its events are no list");
  return list.map((event: unknown) => {
    const { tick, type, values } = isObject(event) ? event : ({} as JsonObject);
    ensure(Number.isInteger(tick) && typeof type === "string" && isObject(values), "an event is malformed");
    return { tick: tick as number, type, values };
  });
}
