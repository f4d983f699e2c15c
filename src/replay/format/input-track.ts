const LONGEST_RUN = 255;

function grown(bytes: Uint8Array, length: number): Uint8Array {
  const larger = new Uint8Array(length);
  larger.set(bytes);
  return larger;
}

/** The input frames of consecutive ticks. A frame that repeats is kept once, with the length of its run. */
export class InputTrack {
  readonly frameBytes: number;
  ticks: number;
  #runs: Uint8Array;
  #frames: Uint8Array;
  #count: number;
  /** The run that was read last, and the index of its first tick. */
  #run = 0;
  #runStart = 0;

  constructor(frameBytes: number, runs: Uint8Array = new Uint8Array(0), frames: Uint8Array = new Uint8Array(0)) {
    this.frameBytes = frameBytes;
    this.#runs = runs;
    this.#frames = frames;
    this.#count = runs.length;
    this.ticks = 0;
    for (let run = 0; run < runs.length; run++) this.ticks += runs[run];
  }

  get runs(): Uint8Array {
    return this.#runs.subarray(0, this.#count);
  }

  /** One for each run. */
  get frames(): Uint8Array {
    return this.#frames.subarray(0, this.#count * this.frameBytes);
  }

  get bytes(): number {
    return this.#count * (this.frameBytes + 1);
  }

  append(frame: Uint8Array): void {
    const size = this.frameBytes;
    const count = this.#count;
    this.ticks++;
    if (count > 0 && this.#runs[count - 1] < LONGEST_RUN && this.#endsWith(frame)) return void this.#runs[count - 1]++;
    if (count === this.#runs.length) {
      this.#runs = grown(this.#runs, 2 * count + 64);
      this.#frames = grown(this.#frames, this.#runs.length * size);
    }
    for (let at = 0; at < size; at++) this.#frames[count * size + at] = frame[at];
    this.#runs[this.#count++] = 1;
  }

  #endsWith(frame: Uint8Array): boolean {
    const start = (this.#count - 1) * this.frameBytes;
    for (let at = 0; at < this.frameBytes; at++) if (this.#frames[start + at] !== frame[at]) return false;
    return true;
  }

  /** Copies out the frame at an index below `ticks`. Reading in order takes constant time. */
  read(index: number, frame: Uint8Array, to = 0): void {
    if (index < this.#runStart) this.#run = this.#runStart = 0;
    while (index >= this.#runStart + this.#runs[this.#run]) this.#runStart += this.#runs[this.#run++];
    const start = this.#run * this.frameBytes;
    for (let at = 0; at < this.frameBytes; at++) frame[to + at] = this.#frames[start + at];
  }

  /** Keeps its memory. */
  clear(): void {
    this.ticks = this.#count = this.#run = this.#runStart = 0;
  }
}
