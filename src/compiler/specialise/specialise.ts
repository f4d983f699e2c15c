// From a function of the library, and all that it reaches, to IR.

import { findEarlyUse } from "../ir/dominance.ts";
import { param, reachedFrom, type Func } from "../ir/node.ts";
import { leftoverIn, openBuffers } from "./buffers.ts";
import { callLibrary } from "./calls.ts";
import { emptyHeap, usesHeap } from "./heap-space.ts";
import { numberNode } from "./operators.ts";
import { resetDepth } from "./outline.ts";
import { Lessons, Pass, START_OVER, Unsupported, type Program } from "./pass.ts";
import { computed } from "./values.ts";
import { findUnprovedRead } from "./written.ts";

export interface Specialised {
  readonly func: Func;
  readonly lessons: Lessons;
}

export interface Request {
  readonly name: string;
  readonly entry: object;
  readonly mayGuess: boolean;
  /** For a function of numbers that gives one: how many it takes. */
  readonly arity?: number;
}

const MOST_PASSES = 200;

function runPass(pass: Pass, { name, entry, arity }: Request): Func {
  const { out } = pass;
  const params = Array.from({ length: arity ?? 0 }, () => param("num"));
  const body = out.body;
  pass.attempt(() => {
    resetDepth(pass);
    openBuffers(pass);
    const result = callLibrary(pass, entry, ...params.map(computed));
    out.node("return", "none", arity === undefined ? [] : [numberNode(pass, result)]);
  });
  const start = (out.body = []);
  if (usesHeap(body)) emptyHeap(out);
  return {
    name,
    params,
    results: arity === undefined ? [] : ["num"],
    body: [...start, ...body],
    isPure: arity !== undefined,
  };
}

function requireWritten(func: Func): void {
  const read = findUnprovedRead(func);
  if (!read) return;
  const remedy = "Call its fill() first in every call, or declare it under `scratch`.";
  throw new Unsupported(leftoverIn(read.value), remedy, read.place?.());
}

export function specialise(program: Program, request: Request, lessons = new Lessons()): Specialised {
  for (let passes = 0; passes < MOST_PASSES; passes++) {
    const pass = new Pass(program, lessons, request.mayGuess);
    try {
      const func = runPass(pass, request);
      if (pass.isStale) continue;
      const early = reachedFrom([func])
        .map(findEarlyUse)
        .find((node) => node);
      pass.out.place = early?.place;
      if (early) pass.outlived();
      for (const each of lessons.buffers.size > 0 ? reachedFrom([func]) : []) requireWritten(each);
      return { func, lessons };
    } catch (signal) {
      // What a stale pass trips over may be gone in the next.
      if (signal !== START_OVER && !(pass.isStale && signal instanceof Error)) throw signal;
    }
  }
  throw new Unsupported(
    "The shapes of its objects never settle",
    "Give each array and each field values of one kind.",
    undefined,
  );
}
