import type { Sink } from "retick";
import { joinBytes } from "../../src/replay/record/sink.ts";
import type { KeptRun, RunStore } from "./run-store.ts";

/** Takes a recording as it is written, and hands what is new to the store whenever it is asked to. */
export class Tape implements Sink {
  readonly #store: RunStore;
  readonly #pieces: Uint8Array[] = [];
  #saved = { pieces: 0, bytes: 0 };
  #newest: KeptRun | undefined;
  #isRefused = false;

  constructor(store: RunStore) {
    this.#store = store;
  }

  get bytes(): Uint8Array {
    return joinBytes(this.#pieces);
  }

  write(bytes: Uint8Array): void {
    this.#pieces.push(bytes);
  }

  save(run: KeptRun): void {
    this.#newest = run;
    // A full disk is tried once more, at the end.
    if (this.#isRefused && !run.isWhole) return;
    const { pieces, bytes: offset } = this.#saved;
    if (pieces === this.#pieces.length) return;
    const fresh = joinBytes(this.#pieces.slice(pieces));
    this.#saved = { pieces: this.#pieces.length, bytes: offset + fresh.length };
    const newest = (): KeptRun => this.#newest as KeptRun;
    this.#store.append(run, offset, fresh).then(
      (isIntact) => isIntact || (this.#rewind(), this.save(newest())),
      (cause: unknown) => {
        this.#rewind();
        this.#isRefused = true;
        this.#store.hold(run.id, () => ({ run: newest(), bytes: this.bytes }), cause);
      },
    );
  }

  #rewind(): void {
    this.#saved = { pieces: 0, bytes: 0 };
  }
}
