import { RetickError } from "../../errors.ts";
import { FAILURE, KIND } from "./abi.ts";
import type { KindPlan } from "./layout.ts";
import type { WorldMemory } from "./world-memory.ts";
import { pathOf } from "../state/paths.ts";
import { SCALAR_TYPES, type ScalarType } from "../schema/field-types.ts";

const NAN_REMEDY =
  "Its bits differ between engines. Look for 0/0, Infinity - Infinity or the root of a negative number.";

export function kindFullError({ words }: WorldMemory, { name, capacity, address, isHidden }: KindPlan): RetickError {
  const dying = words[address / 4 + KIND.dyingCount];
  const [what, things] = isHidden ? ["relation", "removed links"] : ["kind", "despawned entities"];
  const held =
    dying > 0
      ? ` ${dying} of its slots are held by ${things} until the system ends: a later system can take them.`
      : "";
  const remedy = isHidden ? "Raise its capacity." : "Raise its capacity, or use trySpawn and handle NONE.";
  return new RetickError("limit", `The ${what} "${name}" is full: its capacity is ${capacity}.${held} ${remedy}`);
}

export function cannotChangeError(component: string, id: number): RetickError {
  const remedy = "It must be alive, and its kind must list the component under `may`.";
  return new RetickError("usage", `Entity ${id} cannot gain or lose ${component}. ${remedy}`);
}

/** Words what the core reports, so that both backends raise the same errors. */
export function describeFailure(memory: WorldMemory, failure: number, subject: number, detail: number): RetickError {
  const { kinds, tables, state, components } = memory.layout;
  switch (failure) {
    case FAILURE.kindFull:
      return kindFullError(memory, kinds[subject]);
    case FAILURE.tableFull: {
      const { name, role, capacity } = tables[subject];
      return new RetickError("limit", `More than ${capacity} "${name}" ${role}s in one tick. Raise its capacity.`);
    }
    case FAILURE.nanInState: {
      const column = state.columns[subject];
      const path = pathOf(column, detail / SCALAR_TYPES[column.type as ScalarType].bytes);
      return new RetickError("nan", `At tick ${memory.tick}, ${path} is NaN. ${NAN_REMEDY}`);
    }
    case FAILURE.nanInCommand: {
      const table = tables[subject >> 16];
      const field = `${table.name}.${table.columns[subject & 0xffff].name}`;
      return new RetickError("nan", `At tick ${memory.tick}, the command field ${field} is NaN. ${NAN_REMEDY}`);
    }
    default:
      return cannotChangeError(Object.keys(components)[subject], detail);
  }
}
