import { FixedStepClock, record } from "retick";
import type { Recorder, RecordOptions, Session, StartOptions, TickResult } from "retick";
import { messageOf } from "../../src/errors.ts";
import { botInput } from "../../src/sim/bot.ts";
import { arenaOf, ME } from "../arena/arena-session.ts";
import type { Program } from "../program.ts";
import type { KeptRun, RunStore } from "../runs/run-store.ts";
import { Tape } from "../runs/tape.ts";
import { Pace } from "../stage/pace.ts";
import type { RecordingFile } from "../ui/download.ts";
import { summaryOf } from "./outcome.ts";

export type Settings = Readonly<Record<string, unknown>>;

const AT_LIMIT = "The recording has reached its largest size, so the game ends here.";

/** A live session, and its recording, which the browser keeps. */
export class Game {
  readonly session: Session;
  readonly clock: FixedStepClock;
  isPaused = false;
  /** Those that the menu gave. A run that was taken over has none. */
  chosen: Settings | undefined;
  /** There once the game is over. */
  file: RecordingFile | undefined;
  /** What the simulation threw, if that ended the game. */
  failure: string | undefined;
  readonly #recorder: Recorder<undefined>;
  readonly #tape: Tape;
  readonly #pace = new Pace();
  #isOver = false;
  #hasPicked = false;

  constructor(session: Session, runs: RunStore, options: RecordOptions = {}) {
    this.session = session;
    this.clock = new FixedStepClock({ tickRate: session.simulation.definition.tickRate, maxCatchUp: 8 });
    this.#tape = new Tape(runs);
    this.#recorder = record(session, { ...options, sink: this.#tape });
  }

  /** The arena would go on during a choice of perks. Its clock waits, so that the player can read. */
  get isChoosing(): boolean {
    const world = arenaOf(this.session)?.world;
    return Boolean(world?.Player.alive[ME] && world.Perks.picks[ME] > 0) && !this.#hasPicked;
  }

  get isRunning(): boolean {
    return !this.isPaused && !this.#isOver && !this.isChoosing;
  }

  mark(name: string): void {
    this.#recorder.mark(name);
  }

  pickPerk(choice: number): void {
    const [arena, action] = [arenaOf(this.session), { type: "pickPerk", player: ME, payload: { choice } } as const];
    if (this.#isOver || !this.isChoosing || !arena?.dryRun(action).accepted) return;
    arena.submit(action);
    this.#hasPicked = true;
  }

  /** Gives the number of ticks made. Without `myInput`, the bot plays for everyone. */
  advance(
    elapsedMs: number,
    myInput: (() => object | undefined) | undefined,
    onTick: (result: TickResult) => void,
  ): number {
    const { session } = this;
    const inputOf = (_: unknown, player: number): object | undefined =>
      myInput && player === ME ? myInput() : botInput(session, player);
    return this.#pace.spend(elapsedMs, session.simulation.definition.tickRate, (ms) => {
      const start = session.ticks;
      try {
        for (let due = this.clock.advance(ms); due > 0 && this.isRunning && !session.done; due--) {
          onTick(session.tick(Array.from({ length: session.players }, inputOf)));
          this.#hasPicked = false;
          for (const { level } of arenaOf(session)?.world.events.levelUp ?? []) this.mark(`Level ${level}`);
          if (this.#recorder.endCause === "limit") throw new Error(AT_LIMIT);
        }
      } catch (error) {
        this.failure = messageOf(error);
      }
      if (session.done || this.failure) void this.finish();
      return session.ticks - start;
    });
  }

  /** Stores what has been played so far. */
  keep(): void {
    // Its sink never waits, so the recorder has written all before it returns.
    void this.#recorder.flush();
    if (this.session.ticks > 0 || this.failure) this.#tape.save(this.#describe());
  }

  /** The run is stored before anything is awaited, as a page that is closing needs. */
  async finish(): Promise<void> {
    if (this.#isOver) return;
    this.#isOver = true;
    // A NaN throws as the last tick is hashed. The recording is then closed, and holds the failure.
    const finishing = this.#recorder.finish().catch((error: unknown) => (this.failure ??= messageOf(error)));
    this.keep();
    await finishing;
    const { id, fileName } = this.#describe();
    this.file = { name: fileName, bytes: this.#tape.bytes, address: this.session.ticks > 0 ? { run: id } : undefined };
  }

  #describe(): KeptRun {
    const { id, simulation, createdAt, endTick, tickRate, bytes } = this.#recorder.metadata;
    const fileName = `${`${simulation}-${createdAt.slice(0, 19)}`.replace(/[^\w-]/g, "-")}.rtk`;
    const [seconds, summary] = [endTick / tickRate, summaryOf(this.session)];
    return { id, fileName, simulation, createdAt, seconds, summary, bytes, isWhole: this.#isOver };
  }
}

/** `?seed=N` in the address fixes the seed, which is otherwise new for each game. */
export async function startGame(program: Program, runs: RunStore, settings: Settings): Promise<Game> {
  const asked = new URLSearchParams(location.search).get("seed");
  if (asked !== null && !/^\d+$/.test(asked)) throw new Error("The seed in the address must be a whole number.");
  const seed = asked === null ? 1 + Math.floor(Math.random() * 2 ** 31) : BigInt(asked);
  const session = (await program.load()).start({ seed, settings, backend: program.site.backend } as StartOptions);
  return Object.assign(new Game(session, runs), { chosen: settings });
}
