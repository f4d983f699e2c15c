import { COUNT_SUFFIX } from "../ecs/schema/fields.ts";
import { isHidden } from "../ecs/schema/hidden.ts";
import { keyOf } from "../ecs/state/paths.ts";
import type { ColumnInfo } from "../ecs/state/state-plan.ts";
import { toJson } from "../replay/format/json.ts";
import type { State } from "../ecs/state/snapshot.ts";
import {
  ColumnReader,
  isCount,
  isStampColumn,
  readColumns,
  readersOf,
  type FieldValue,
} from "../ecs/state/state-reader.ts";
import type { Session } from "../sim/session.ts";

/** In place of an element's index. */
export const WHOLE = -1;

/** A column, with what says which of its rows count. */
export class ViewColumn {
  readonly reader: ColumnReader;
  readonly #stamps: ColumnReader | undefined;
  readonly #present: ColumnReader | undefined;

  constructor(reader: ColumnReader, all: readonly ColumnReader[]) {
    const { kind, name } = reader.info;
    const siblings = kind === undefined ? [] : all.filter(({ info }) => info.kind === kind);
    this.reader = reader;
    this.#stamps = siblings.find(({ info }) => isStampColumn(info));
    this.#present = siblings.find(({ info }) => name.startsWith(`${info.name}.`) && !info.name.includes("."));
  }

  /** One past the highest slot that may be alive. */
  get slots(): number {
    return this.#stamps?.count ?? 1;
  }

  /** Whether the slot is alive and has the component. */
  has(slot: number): boolean {
    return this.#stamps?.value(slot) !== 0 && this.#present?.value(slot) !== false;
  }

  /** Null where there is no such entity, component or element. `WHOLE` gives all of a list, as JSON. */
  value(slot: number, element = 0): FieldValue {
    const length = this.reader.lengthAt(slot);
    if (element === WHOLE)
      return this.has(slot) ? toJson(Array.from({ length }, (_, at) => this.value(slot, at))) : null;
    return this.has(slot) && element < length
      ? this.reader.value(slot * (this.reader.info.length ?? 1) + element)
      : null;
  }
}

const isShown = (info: ColumnInfo): boolean =>
  !isHidden(keyOf(info)) && !(isCount(info) && info.name.endsWith(COUNT_SUFFIX.text));

const viewOf = (readers: readonly ColumnReader[]): ViewColumn[] =>
  readers.filter(({ info }) => isShown(info)).map((reader) => new ViewColumn(reader, readers));

export const viewOfState = (state: State): ViewColumn[] => viewOf(readColumns(state));

/** Custom state has no place in memory, so it is saved on each read. */
class CustomReader extends ColumnReader {
  readonly #save: () => Uint8Array;

  constructor(name: string, save: () => Uint8Array) {
    super({ name: `state.${name}`, type: "bytes" }, new Uint8Array(0), []);
    this.#save = save;
  }

  override value(): FieldValue {
    return new ColumnReader(this.info, this.#save(), []).value(0);
  }
}

/** Reads the session's own memory, so it follows the session from tick to tick. */
export function liveView({ state, world, simulation }: Session): ViewColumn[] {
  const values = world.state as Record<string, unknown>;
  const custom = Object.entries(simulation.definition.schema.state);
  return viewOf([
    ...readersOf(state.columns, state.views()),
    ...custom.map(([name, slot]) => new CustomReader(name, () => slot.save(values[name]))),
  ]);
}
