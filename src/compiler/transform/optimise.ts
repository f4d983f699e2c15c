// The passes between specialising and emitting, in order.

import { contains, reachedFrom, type Func } from "../ir/node.ts";
import { hoist } from "./hoist.ts";
import { lower, type LoweringOptions } from "./lower.ts";
import { share } from "./share.ts";
import { tidyControl } from "./tidy-control.ts";
import { planUndo, writeUndo } from "./undo.ts";

export interface Optimised {
  readonly func: Func;
  /** Whether it saves lines of memory, which a retreat must put back. */
  readonly undoes: boolean;
  readonly guesses: boolean;
}

function tidy(funcs: readonly Func[]): void {
  for (const func of funcs) {
    tidyControl(func);
    share(func);
    tidyControl(func);
  }
}

/** `shared` has the functions that are finished, and that several steps call. */
export function optimise(root: Func, options: LoweringOptions, shared: ReadonlySet<Func>): Optimised {
  const ownOf = (func: Func): Func[] => reachedFrom([func]).filter((each) => each.body && !shared.has(each));
  tidy(ownOf(root));
  const func = lower(root, options);
  tidy(ownOf(func));
  const own = ownOf(func);
  own.forEach(hoist);
  tidy(own);
  const keeping = own.filter((each) => planUndo(each, each === func));
  keeping.forEach(share);
  for (const each of new Set(keeping.length > 0 ? [func, ...keeping] : [])) writeUndo(each, each === func);
  const guesses = own.some(({ body = [] }) => contains(body, ({ retreat }) => retreat?.isGuess === true));
  return { func, undoes: keeping.length > 0, guesses };
}
