import { messageOf, RetickError } from "../../errors.ts";

/** Where a file's bytes go, in order. Either function may return a promise. A `WritableStream`'s writer is one. */
export interface Sink {
  write(bytes: Uint8Array): unknown;
  close?(): unknown;
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

export class MemorySink implements Sink {
  readonly #pieces: Uint8Array[] = [];

  write(bytes: Uint8Array): void {
    this.#pieces.push(bytes);
  }

  get bytes(): Uint8Array {
    return joinBytes(this.#pieces);
  }
}

/** Keeps one write going at a time, and none after one has failed, so that what was written is a good prefix. */
export class Outlet {
  error: RetickError | undefined;
  readonly #sink: Sink;
  #pending: Promise<unknown> | undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  write(bytes: Uint8Array): void {
    this.#enqueue(() => this.error ?? this.#sink.write(bytes));
  }

  close(): void {
    this.#enqueue(() => this.#sink.close?.());
  }

  /** Never rejects: see `error`. */
  async settled(): Promise<void> {
    await this.#pending;
  }

  #enqueue(work: () => unknown): void {
    try {
      const outcome = this.#pending ? this.#pending.then(work) : work();
      if (outcome instanceof Promise) this.#pending = outcome.catch((cause) => this.#fail(cause));
    } catch (cause) {
      this.#fail(cause);
    }
  }

  #fail(cause: unknown): void {
    const message = `The recording cannot be written: ${messageOf(cause)}`;
    this.error ??= cause instanceof RetickError ? cause : new RetickError("io", message, { cause });
  }
}
