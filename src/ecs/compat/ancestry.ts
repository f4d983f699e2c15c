/** The time between two restores. `kept` is what the restore that ended it left of the world's past. */
interface Era {
  kept?: readonly number[];
  next?: Era;
}

/**
 * Says how much of its past a world keeps when it is restored, as a count of spawns for each kind. Stamps cannot say
 * it: a restore takes their counter back, so two futures give one stamp to different entities.
 */
export class Ancestry {
  readonly #copies = new WeakMap<object, { era: Era; spawned: readonly number[] }>();
  #era: Era = {};

  /** The state has these first spawns in common with the world as it is now. */
  note(state: object, spawned: readonly number[]): void {
    this.#copies.set(state, { era: this.#era, spawned });
  }

  /** `spawned` is the state's own count. Nothing is known to be kept with a state that was never noted. */
  restore(state: object, spawned: readonly number[]): readonly number[] {
    const copy = this.#copies.get(state);
    let kept = copy?.spawned ?? spawned.map(() => 0);
    for (let era = copy?.era; era?.kept; era = era.next) {
      kept = era.kept.map((count, kind) => Math.min(count, kept[kind]));
    }
    this.#era.kept = kept;
    this.#era = this.#era.next = {};
    this.note(state, spawned);
    return kept;
  }
}
