/** On a good link, each tick is in so many messages. */
const COPIES = 3;

/** Chooses where a stream of ticks is sent from. A few repeats ride out a loss, whatever the round trip is. */
export class Resender {
  /** The last tick that the receiver has. */
  acknowledged: number;
  #hasGap = false;
  /** The last tick in each of the latest messages, oldest first. */
  readonly #sent: number[];

  constructor(acknowledged: number) {
    this.acknowledged = acknowledged;
    this.#sent = Array<number>(COPIES).fill(acknowledged);
  }

  acknowledge(tick: number, hasGap: boolean): void {
    if (tick < this.acknowledged) return;
    this.acknowledged = tick;
    this.#hasGap = hasGap;
  }

  /** After a gap, or with nothing left to repeat, it goes back to what is acknowledged. */
  firstToSend(lastTick: number): number {
    const [oldest] = this.#sent;
    return (this.#hasGap || oldest >= lastTick ? this.acknowledged : Math.max(this.acknowledged, oldest)) + 1;
  }

  noteSent(lastTick: number): void {
    this.#sent.shift();
    this.#sent.push(lastTick);
  }
}
