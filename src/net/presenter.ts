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
    /** There if its tick was a guess, so that it may yet be cancelled. */
    readonly predicted?: true;
  };
}[keyof S["commands"] & string];

interface Command {
  readonly tick: number;
  readonly type: string;
  readonly values: object;
  readonly predicted?: true;
}

export interface PresenterSettings {
  readonly window: number;
  readonly present: "predicted" | "confirmed";
  onCommand?(command: Command): void;
  onCancel?(command: Command): void;
}

/** A command that was played, and the tick that it now belongs to. */
interface Played {
  readonly command: Command;
  readonly tick: number;
}

/** What makes a command one that was played already, from the best evidence to the least. */
const LIKENESSES: readonly ((tick: number, command: Command) => string)[] = [
  (tick, { type, values }) => `${tick} ${type} ${toJson(values)}`,
  (_, { type, values }) => `${type} ${toJson(values)}`,
  (tick, { type }) => `${tick} ${type}`,
];

/**
 * Plays each command once, however often its tick is run. A rollback may move a sound to another tick or change its
 * values a little, and it is still the same sound. One that does not come back is cancelled.
 */
export class Presenter {
  readonly #settings: PresenterSettings;
  /** Of ticks that are not confirmed. */
  #standing: Played[] = [];
  /** Of ticks that were undone or run again. */
  #undone: Played[] = [];
  /** Emitted since the last flush. */
  #fresh: Command[] = [];
  #confirmedTick = 0;
  #isOver = false;

  constructor(settings: PresenterSettings) {
    this.#settings = settings;
  }

  predict(result: TickResult): void {
    if (this.#settings.present === "predicted") this.#gather(result, { predicted: true });
  }

  confirm(result: TickResult): void {
    this.#confirmedTick = result.tick;
    this.#isOver = result.done;
    this.#gather(result, {});
  }

  /** The ticks after this one are undone. */
  rollBack(lastTick: number): void {
    this.#undo((tick) => tick > lastTick);
    this.#fresh = this.#fresh.filter(({ predicted }) => !predicted);
  }

  /** The match goes on from a snapshot of this tick. */
  restart(tick: number): void {
    this.#confirmedTick = tick;
    this.#isOver = false;
  }

  /** Call it once all ticks have been run again, since a command may have moved to an earlier one. */
  flush(): void {
    if (this.#fresh.length + this.#standing.length + this.#undone.length === 0) return;
    const { window, onCommand, onCancel } = this.#settings;
    this.#undo((tick) => tick <= this.#confirmedTick);
    const unheard = LIKENESSES.reduce((left, likeness) => this.#recognise(left, likeness), this.#fresh.splice(0));
    for (const command of unheard) if (command.predicted) this.#standing.push({ command, tick: command.tick });
    const isLate = ({ tick }: Played): boolean => this.#isOver || tick + window <= this.#confirmedTick;
    const cancelled = this.#undone.filter(isLate);
    this.#undone = this.#undone.filter((played) => !isLate(played));
    for (const { command } of cancelled) onCancel?.(command);
    for (const command of unheard) onCommand?.(command);
  }

  #gather({ tick, commands }: TickResult, mark: Pick<Command, "predicted">): void {
    if (!this.#settings.onCommand) return;
    for (const [type, table] of Object.entries(commands as Record<string, ReadonlyTable>)) {
      for (const values of table) this.#fresh.push({ tick, type, values, ...mark });
    }
  }

  #undo(isUndone: (tick: number) => boolean): void {
    this.#undone = this.#undone.concat(this.#standing.filter(({ tick }) => isUndone(tick)));
    this.#standing = this.#standing.filter(({ tick }) => !isUndone(tick));
  }

  /** Pairs commands with undone ones that are alike, and gives those left over. */
  #recognise(commands: Command[], likeness: (typeof LIKENESSES)[number]): Command[] {
    if (commands.length === 0 || this.#undone.length === 0) return commands;
    const alike = new Map<string, Played[]>();
    for (const played of this.#undone) {
      const key = likeness(played.tick, played.command);
      if (!alike.get(key)?.push(played)) alike.set(key, [played]);
    }
    const left = commands.filter((command) => {
      const played = alike.get(likeness(command.tick, command))?.shift();
      if (played && command.predicted) this.#standing.push({ command: played.command, tick: command.tick });
      return !played;
    });
    this.#undone = [...alike.values()].flat();
    return left;
  }
}
