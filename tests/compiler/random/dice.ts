/** Seeded choices. They use none of the engine's streams, so a change to those leaves each seed's programs as they are. */
export class Dice {
  #state;

  constructor(...seeds) {
    this.#state = 0;
    for (const seed of seeds) this.#state = this.#word() ^ seed;
  }

  #word() {
    let mixed = (this.#state = (this.#state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (mixed ^ (mixed >>> 15)) >>> 0;
  }

  float = () => this.#word() / 2 ** 32;
  chance = (probability) => this.float() < probability;
  /** Both bounds are included. */
  between = (low, high) => low + Math.floor(this.float() * (high - low + 1));
  pick = (list) => list[this.between(0, list.length - 1)];
  word = (words) => this.pick(words.split(" "));
  several = (low, high, make) => Array.from({ length: this.between(low, high) }, (_, index) => make(index));

  /** Each option is a weight and a function. A weight that is false or missing counts as 0. */
  weighted(...options) {
    let rest = this.float() * options.reduce((sum, [weight]) => sum + (weight || 0), 0);
    return options.find(([weight]) => (rest -= weight || 0) < 0)[1]();
  }
}
