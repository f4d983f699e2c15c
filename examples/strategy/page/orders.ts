import { NONE, type ActionOf } from "retick";
import { MOST_SELECTED } from "../schema.ts";
import type strategy from "../simulation.ts";
import type { Game, GameWorld } from "./game.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** In cells. A shorter drag is a click. */
const SHORTEST_DRAG = 0.7;

/** Turns the pointer into a selection, and orders to it into actions. */
export class Orders {
  drag: { readonly from: Point; to: Point } | undefined;
  readonly #game: Game;
  readonly #say: (text: string) => void;
  /** References, since an id may pass to another unit. */
  #selected: ReturnType<GameWorld["ref"]>[] = [];

  constructor(game: Game, say: (text: string) => void) {
    this.#game = game;
    this.#say = say;
  }

  get selected(): number[] {
    return this.#selected.map(this.#game.session.world.deref).filter((id) => id !== NONE);
  }

  select(ids: readonly number[]): void {
    this.#selected = ids.slice(0, MOST_SELECTED).map(this.#game.session.world.ref);
  }

  release(): void {
    if (!this.drag) return;
    const { from, to } = this.drag;
    this.drag = undefined;
    if (Math.hypot(to.x - from.x, to.y - from.y) < SHORTEST_DRAG) {
      const payload = { units: this.selected, x: Math.floor(from.x), y: Math.floor(from.y) };
      return this.#give({ type: "move", payload });
    }
    const { query, Position, Unit } = this.#game.session.world;
    const isInside = (at: number, axis: keyof Point): boolean => (at - from[axis]) * (at - to[axis]) <= 0;
    const own = query([Unit]).filter((id) => Unit.owner[id] === this.#game.address);
    this.select(own.filter((id) => isInside(Position.x[id], "x") && isInside(Position.y[id], "y")));
  }

  formSquad(name: string): void {
    this.#give({ type: "formSquad", payload: { units: this.selected, name } });
  }

  #give(action: ActionOf<typeof strategy>): void {
    if (this.#game.status !== "playing") return;
    if (this.selected.length === 0) return this.#say("Select some units first.");
    try {
      this.#game.submit(action);
    } catch (error) {
      this.#say((error as Error).message);
    }
  }
}
