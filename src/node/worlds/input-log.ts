type Inputs = Float32Array | Float64Array;

const CHUNK_BYTES = 2 ** 20;
const MOST_BYTES = 2 ** 28;

/** Every world's inputs, step by step, from the start of the oldest episode under way. Past 256 MiB the oldest go. */
export class InputLog {
  /** The number of steps so far. */
  steps = 0;
  readonly #make: (length: number) => Inputs;
  readonly #stepLength: number;
  readonly #stepsInChunk: number;
  readonly #chunks: Inputs[] = [];
  #firstKept = 0;

  constructor(type: typeof Float32Array | typeof Float64Array, stepLength: number) {
    this.#make = (length) => new type(length);
    this.#stepLength = stepLength;
    this.#stepsInChunk = Math.ceil(CHUNK_BYTES / Math.max(1, stepLength * type.BYTES_PER_ELEMENT));
  }

  /** `starts` has the first step of each episode under way. */
  add(inputs: Inputs, starts: Float64Array): void {
    const inChunk = this.steps++ % this.#stepsInChunk;
    if (inChunk === 0) this.#grow(starts.reduce((a, b) => Math.min(a, b)));
    this.#chunks[this.#chunks.length - 1].set(inputs, inChunk * this.#stepLength);
  }

  /** Undefined if it was let go. */
  at(step: number): Inputs | undefined {
    const chunk = this.#chunks[Math.floor((step - this.#firstKept) / this.#stepsInChunk)];
    const start = (step % this.#stepsInChunk) * this.#stepLength;
    return chunk?.subarray(start, start + this.#stepLength);
  }

  #grow(oldestNeeded: number): void {
    const chunks = this.#chunks;
    let spare: Inputs | undefined;
    const isSpare = (): boolean =>
      this.#firstKept + this.#stepsInChunk <= oldestNeeded || chunks.length * chunks[0].byteLength >= MOST_BYTES;
    for (; chunks.length > 0 && isSpare(); this.#firstKept += this.#stepsInChunk) spare = chunks.shift();
    chunks.push(spare ?? this.#make(this.#stepsInChunk * this.#stepLength));
  }
}
