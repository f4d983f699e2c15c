// Under the paged hash a keyframe may be a patch to the one before it.

import { STATE_PAGE_BYTES } from "../../ecs/state/page-plan.ts";
import { PagedState } from "../../ecs/state/pager.ts";
import type { State } from "../../ecs/state/snapshot.ts";
import { RetickError } from "../../errors.ts";
import { encodeKeyframe, encodePatch, type Keyframe, type StoredKeyframe } from "./keyframe.ts";

/** No more patches follow one another, so that a seek reads no more. */
export const MOST_PATCHES = 64;

/** A whole keyframe comes again once the patches since the last have outgrown it. */
export class KeyframeWriter {
  #last: { readonly state: PagedState; readonly patches: number; readonly bytesLeft: number } | undefined;

  encode(keyframe: Keyframe): Uint8Array {
    const [{ state }, last] = [keyframe, this.#last];
    if (!(state instanceof PagedState)) return encodeKeyframe(keyframe);
    const patch = last && last.patches < MOST_PATCHES ? encodePatch({ ...keyframe, state }, last.state) : undefined;
    if (last && patch && patch.length <= last.bytesLeft) {
      this.#last = { state, patches: last.patches + 1, bytesLeft: last.bytesLeft - patch.length };
      return patch;
    }
    const whole = encodeKeyframe(keyframe);
    this.#last = { state, patches: 0, bytesLeft: whole.length };
    return whole;
  }
}

function columnsIn({ sizes, bytes }: State): Uint8Array[] {
  let at = 0;
  return sizes.map((size) => bytes.subarray(at, (at += size)));
}

/** `patches` are in order, and the last gives the sizes. */
function patched(base: State, patches: readonly StoredKeyframe[]): State {
  const { columns, sizes } = patches[patches.length - 1].state;
  const state = { columns, sizes, bytes: new Uint8Array(sizes.reduce((sum, size) => sum + size, 0)) };
  const own = columnsIn(state);
  columnsIn(base).forEach((bytes, column) => own[column].set(bytes.subarray(0, own[column].length)));
  for (const {
    pieces = [],
    state: { bytes },
  } of patches) {
    for (let index = 0, at = 0; index < pieces.length; at += pieces[index + 2], index += 3) {
      const start = pieces[index + 1] * STATE_PAGE_BYTES;
      const page = own[pieces[index]].subarray(start, start + STATE_PAGE_BYTES);
      page.fill(0).set(bytes.subarray(at, at + Math.min(pieces[index + 2], page.length)));
    }
  }
  return state;
}

export class KeyframeReader {
  readonly #read: (index: number) => StoredKeyframe;
  /** Keyframes are mostly read in order. */
  #last: { readonly index: number; readonly state: State; readonly patches: number } | undefined;

  /** `read` gives a recording's keyframes by their place among them. */
  constructor(read: (index: number) => StoredKeyframe) {
    this.#read = read;
  }

  at(index: number): Keyframe {
    const own = this.#read(index);
    if (!own.pieces) return own;
    const chain = [own];
    let base = this.#last;
    for (let before = index - 1; base?.index !== before; before--) {
      if (before < 0 || chain.length > MOST_PATCHES) refuseChain(own);
      const stored = this.#read(before);
      if (stored.pieces) chain.unshift(stored);
      else base = { index: before++, state: stored.state, patches: 0 };
    }
    const patches = base.patches + chain.length;
    if (patches > MOST_PATCHES) refuseChain(own);
    this.#last = { index, state: patched(base.state, chain), patches };
    return { ...own, state: this.#last.state };
  }
}

function refuseChain({ tick }: Keyframe): never {
  const message = `The keyframe of tick ${tick} is a patch, and no whole one is among the ${MOST_PATCHES} before it.`;
  throw new RetickError("corrupt", message);
}
