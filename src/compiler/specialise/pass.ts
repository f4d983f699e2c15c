import { Builder } from "../ir/builder.ts";
import type { Func, Node, Place } from "../ir/node.ts";
import type { Gate } from "../library/intrinsics.ts";
import type { Changes } from "../load/changes.ts";
import type { Reflection } from "../load/reflection.ts";
import type { Variable } from "../load/script.ts";
import type { Shape, Slot } from "./heap.ts";
import { Path, type Contents } from "./path.ts";
import type { Box } from "./scope.ts";
import { Virtual, type Value } from "./values.ts";

/** A construct that compiled code cannot hold. The system then runs as TypeScript. */
export class Unsupported extends Error {
  readonly remedy: string;
  readonly place: Place | undefined;

  constructor(construct: string, remedy: string, place: Place | undefined) {
    super(construct);
    this.remedy = remedy;
    this.place = place;
  }
}

/** Thrown where control does not go on: after a jump or a retreat. */
export const DEAD_END = Symbol("dead end");
/** Thrown when a pass has learnt something that it cannot go on without. */
export const START_OVER = Symbol("start over");

/** What one pass leaves for the next. Each only grows, so the passes come to an end. */
export class Lessons {
  readonly shapes = new Map<string, Shape>();
  readonly slots = new Map<string, Slot>();
  /** The sites whose objects change after a merge, and so must be in the heap by then. */
  readonly pinned = new Set<string>();
  /** Functions that call themselves, by their syntax. */
  readonly recursive = new Set<unknown>();
  /** The variables that such a function shares with its caller. */
  readonly boxed = new Set<unknown>();
  /** The module's objects and variables that the system writes. */
  readonly buffers = new Map<object, string>();
  /** What the library has noted of the whole system, such as that it spawns a kind. */
  readonly notes = new Set<string>();
  /** The name of an export that the system reads, and that a program could change between ticks. */
  exposed: { readonly name: string; readonly place: Place | undefined } | undefined;
  /** Whether it depends on all of some sum of bigints, and not only on its low bits. */
  checksSums = false;
  readonly longLoops = new Set<string>();
  /** By loop: the variables that were numbers known only at run time. */
  readonly counters = new Map<string, Set<string>>();
}

export interface Label {
  readonly node: Node;
}

/** One way of reaching a label. Its body is what runs just before the jump. */
export interface Edge {
  readonly label: Label;
  readonly body: Node[];
  readonly path: Path;
  readonly value: Value;
}

export interface Program {
  readonly reflection: Reflection;
  readonly changes: Changes;
}

/** One attempt to turn a system into IR. */
export class Pass {
  readonly out = new Builder();
  readonly program: Program;
  readonly lessons: Lessons;
  /** Whether it may take a read outside an array for a mistake, and retreat. */
  readonly mayGuess: boolean;
  path = new Path();
  /** Jumps whose labels are still open. */
  readonly edges: Edge[] = [];
  /** Whether it learnt something that makes its result stale. */
  isStale = false;
  /** The notes that it has asked for and not found. */
  readonly missedNotes = new Set<string>();
  /** The calls that led here. */
  site = "";
  readonly callStack: unknown[] = [];
  loopDepth = 0;
  /** The function that is being written, and those written so far. */
  func: object = this;
  readonly outlined = new Map<string, Func>();
  readonly buffers = new Map<object | Variable, Virtual>();
  readonly bufferBoxes = new Map<object, Box>();
  boxCount = 0;
  fieldWrites = 0;
  gate: Gate = "closed";
  /** Whether the code that reads an element is ready for `undefined`. */
  expectsUndefined = false;
  /** The index at which this turn of the innermost loop first took a function from a list. */
  functionIndex: number | undefined;
  /** Whether the code is the engine's, and not the user's. */
  isInEngine = false;
  steps = 0;

  constructor(program: Program, lessons: Lessons, mayGuess: boolean) {
    this.program = program;
    this.lessons = lessons;
    this.mayGuess = mayGuess;
  }

  unsupported(construct: string, remedy: string): never {
    throw new Unsupported(construct, remedy, this.out.place?.());
  }

  /** Ends this path: the call is undone, and made again by code that can go on from here. */
  retreat(why: string, isGuess = false): never {
    this.out.node("retreat", "none", [], { retreat: { why, isGuess } });
    throw DEAD_END;
  }

  make(prototype: object | null, contents: Contents, site = this.site): Virtual {
    const virtual = new Virtual(prototype, site, this.loopDepth);
    this.path.set(virtual, contents);
    return virtual;
  }

  list(values: readonly Value[], site = this.site): Virtual {
    return this.make(Array.prototype, { values }, site);
  }

  contentsOf(virtual: Virtual): Contents {
    return this.path.contents.get(virtual) ?? this.outlived();
  }

  outlived(): never {
    const remedy = "Call it where it is made, or choose between plain functions and pass the values as arguments.";
    return this.unsupported("A function is used outside the branch or loop that made it", remedy);
  }

  /** Gives undefined if control does not come out. */
  attempt<Result>(run: () => Result): Result | undefined {
    try {
      return run();
    } catch (signal) {
      if (signal !== DEAD_END) throw signal;
      return undefined;
    }
  }

  pin(sites: Iterable<string>): never {
    const { pinned } = this.lessons;
    const before = pinned.size;
    for (const site of sites) pinned.add(site);
    if (pinned.size === before) throw new Error("An object was pinned twice.");
    throw START_OVER;
  }

  /** For what depends on which object it is: a write, a comparison, a move to the heap. */
  requireIdentity(virtual: Virtual): void {
    if (virtual.twins) this.pin(virtual.twins);
    if (virtual.loopDepth < this.loopDepth) virtual.isChangedInLoop = true;
  }

  /** Runs `look` one call deeper. */
  at<Result>(step: string | number, look: () => Result): Result {
    const { site } = this;
    this.site = `${site}/${step}`;
    try {
      return look();
    } finally {
      this.site = site;
    }
  }
}
