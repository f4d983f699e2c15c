import type { State } from "../ecs/state/snapshot.ts";
import { ColumnReader, isStampColumn, readColumns, type FieldValue } from "../ecs/state/state-reader.ts";
import type { Session } from "../sim/session.ts";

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
    this.#present = siblings.find(({ info }) => name.startsWith(`${info.name}.`));
  }

  /** One past the highest slot that may be alive. */
  get slots(): number {
    return this.#stamps?.count ?? 1;
  }

  /** Whether the slot is alive and has the component. */
  has(slot: number): boolean {
    return this.#stamps?.value(slot) !== 0 && this.#present?.value(slot) !== false;
  }

  /** Null where there is no such entity or component. */
  value(slot: number, element = 0): FieldValue {
    return this.has(slot) ? this.reader.value(slot * (this.reader.info.length ?? 1) + element) : null;
  }
}

const viewOf = (readers: readonly ColumnReader[]): ViewColumn[] =>
  readers.map((reader) => new ViewColumn(reader, readers));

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
  const kinds = state.kinds.map(({ name }) => name);
  const values = world.state as Record<string, unknown>;
  const custom = Object.entries(simulation.definition.schema.state);
  return viewOf([
    ...state.views().map((bytes, index) => new ColumnReader(state.columns[index], bytes, kinds)),
    ...custom.map(([name, slot]) => new CustomReader(name, () => slot.save(values[name]))),
  ]);
}
