// The passes between specialising and emitting, in order.

import { contains, reachedFrom, type Func, type Place } from "../ir/node.ts";
import { addLanes } from "../lanes/lanes.ts";
import { separateFixedReads } from "../rows/fixed-reads.ts";
import { Verdicts } from "../rows/verdicts.ts";
import { addThreads, type Threading } from "../threads/threads.ts";
import { hoist } from "./hoist.ts";
import { lower, type LoweringOptions } from "./lower.ts";
import { dropSamePhis } from "./same-phis.ts";
import { share } from "./share.ts";
import { tidyControl } from "./tidy-control.ts";
import { traceStores } from "./trace-stores.ts";
import { planUndo, writeUndo } from "./undo.ts";

/** By default a loop gets lanes or threads where that is thought to pay. `always` is for tests. */
export interface LoopOptions {
  readonly lanes?: boolean | "always";
  readonly threads?: boolean | "always";
  /** Makes the code report its stores, and gains the place of each. */
  readonly sites?: Place[];
}

export interface OptimiseOptions extends LoweringOptions, LoopOptions {
  /** Keeps every line that it writes, from which the paged hash learns of the write. */
  readonly keepsAll?: boolean;
  /** The number that its first loop on threads is to have. */
  readonly firstShare?: number;
}

export interface Optimised {
  readonly func: Func;
  /** Whether it saves lines of memory, which a retreat must put back. */
  readonly undoes: boolean;
  readonly guesses: boolean;
  readonly shares: Readonly<Threading["shares"]>;
  readonly verdicts: Verdicts;
}

function tidy(funcs: readonly Func[]): void {
  for (const func of funcs) {
    tidyControl(func);
    share(func);
    tidyControl(func);
  }
}

/** `shared` has the functions that are finished, and that several steps call. */
export function optimise(root: Func, options: OptimiseOptions, shared: ReadonlySet<Func>): Optimised {
  const { lanes, threads, sites, firstShare = 0 } = options;
  const ownOf = (func: Func): Func[] => reachedFrom([func]).filter((each) => each.body && !shared.has(each));
  tidy(ownOf(root));
  const func = lower(root, options);
  tidy(ownOf(func));
  ownOf(func).forEach(dropSamePhis);
  tidy(ownOf(func));
  const own = ownOf(func);
  own.forEach(hoist);
  tidy(own);
  const guesses = own.some(({ body = [] }) => contains(body, ({ retreat }) => retreat?.isGuess === true));

  if (sites) for (const each of own) each.body = traceStores(each.body ?? [], sites);

  const verdicts = new Verdicts();
  const threading: Threading = { shares: [], firstNumber: firstShare, verdicts, isForced: threads === "always" };
  const { shares } = threading;
  if (lanes || threads) func.body = separateFixedReads(func.body ?? []);
  if (threads) addThreads(func, threading);
  const keeping = own.filter((each) => planUndo(each, each !== func || options.keepsAll === true));
  const ofShares = shares.map((each) => each.func);
  // A user can do nothing about the loops that index a space.
  const isAdvised = (each: Func): boolean => own.includes(each) && !/^(sortByCell|reconcile)$/.test(each.name);
  if (lanes)
    for (const each of [...own, ...ofShares])
      each.body = addLanes(each.body ?? [], isAdvised(each) ? verdicts : new Verdicts(), lanes === "always");
  for (const each of shares) each.finish();
  tidy(verdicts.lanes || verdicts.threads ? [...own, ...ofShares] : keeping);
  for (const each of new Set(keeping.length > 0 ? [func, ...keeping] : [])) writeUndo(each, each === func);
  return { func, undoes: keeping.length > 0, guesses, shares, verdicts };
}
