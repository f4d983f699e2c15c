import type { ValuesOf } from "../ecs/schema/fields.ts";
import type { ReadonlyTable } from "../ecs/events/table.ts";
import type { FieldsOf } from "../ecs/world.ts";
import type { SimulationShape } from "../sim/definition.ts";
import type { TickResult } from "../sim/tick-result.ts";
import { toJson } from "../replay/format/json.ts";

/** One row of a tick's commands, as a copy. */
export type PlayedCommand<S extends SimulationShape = SimulationShape> = {
  [Type in keyof S["commands"] & string]: {
    readonly tick: number;
    readonly type: Type;
    readonly values: ValuesOf<FieldsOf<S["commands"][Type]>>;
  };
}[keyof S["commands"] & string];

export type Play = (command: { tick: number; type: string; values: object }) => void;

/**
 * Plays each command once, however often its tick is run. A rollback may move a sound a little, and it is still the
 * same sound: so a tick that is run again plays only as many commands of a type as it has gained.
 */
export class Presenter {
  readonly #play: Play;
  /** By tick and type. */
  readonly #played = new Map<number, Record<string, object[]>>();

  constructor(play: Play) {
    this.#play = play;
  }

  present({ tick, commands }: TickResult): void {
    const tables = commands as Record<string, ReadonlyTable>;
    const byType = this.#played.get(tick) ?? Object.create(null);
    this.#played.set(tick, byType);
    for (const type in tables) {
      const gained = tables[type].count - (byType[type]?.length ?? 0);
      if (gained <= 0) continue;
      const played: object[] = (byType[type] ??= []);
      for (const values of unplayed([...tables[type]], played).slice(-gained)) {
        played.push(values);
        this.#play({ tick, type, values });
      }
    }
  }

  /** For a tick that will not be run again. */
  forget(tick: number): void {
    this.#played.delete(tick);
  }
}

function unplayed(rows: readonly object[], played: readonly object[]): readonly object[] {
  if (played.length === 0) return rows;
  const left = played.map((row) => toJson(row));
  return rows.filter((row) => {
    const at = left.indexOf(toJson(row));
    return at < 0 || !left.splice(at, 1);
  });
}
