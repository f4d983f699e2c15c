import type { Struct, StructMember } from "../ecs/schema/struct.ts";

/** So many ticks is the most that a long stall can put the controls behind. */
const MAX_HELD = 16;

function differIn({ offset, type }: StructMember, a: Uint8Array, b: Uint8Array): boolean {
  for (let at = offset; at < offset + type.bytes; at++) if (a[at] !== b[at]) return true;
  return false;
}

/**
 * Keeps the presses and releases that are offered while no tick can take them, and gives them out one a tick. Whole
 * inputs are kept, so that a click stays with its place. A stick or pointer that only moves is not kept.
 */
export class HeldInput {
  readonly #struct: Struct;
  readonly #held: Uint8Array[] = [];
  #taken: Uint8Array;
  #offered: Uint8Array;

  constructor(struct: Struct) {
    this.#struct = struct;
    this.#taken = this.#offered = struct.neutral;
  }

  hold(input: Uint8Array): void {
    const { neutral } = this.#struct;
    const before = this.#offered;
    this.#offered = input;
    // A number that goes away and comes back was a press too, as of one bit among buttons.
    this.#keepIf(before, (member, last) => !differIn(member, input, last));
    this.#keepIf(input, (member, last) => {
      const { reads } = member.type;
      const isSwitch = reads === "boolean" || reads === "name";
      return isSwitch || !differIn(member, input, neutral) || !differIn(member, last, neutral);
    });
  }

  /** The input for the next tick, given the present one. */
  take(input: Uint8Array): Uint8Array {
    if (this.#held.length > 0 || this.#offered !== this.#taken) this.hold(input);
    this.#taken = this.#held.shift() ?? input;
    if (this.#held.length === 0) this.#offered = this.#taken;
    return this.#taken;
  }

  #keepIf(input: Uint8Array, matters: (changed: StructMember, last: Uint8Array) => boolean): void {
    const last = this.#held.at(-1) ?? this.#taken;
    const isNews = this.#struct.members.some((member) => differIn(member, input, last) && matters(member, last));
    if (isNews && this.#held.length < MAX_HELD) this.#held.push(input);
  }
}
