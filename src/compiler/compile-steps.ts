// Takes each step of a definition through the stages, and decides what becomes of it.

import type { Definition } from "../sim/definition.ts";
import type { Fallback, StepInfo } from "../wasm/compiled-format.ts";
import { END_OF_TICK, type Forms } from "./emit/driver.ts";
import { LANES } from "./lanes/vectors.ts";
import { contains, sizeOf, reachedFrom, type Func, type Node } from "./ir/node.ts";
import { remainder } from "./library/builtins.ts";
import {
  actionStep,
  doneStep,
  measureStep,
  observeStep,
  proofStep,
  systemStep,
  type Step,
} from "./library/world/steps.ts";
import { modelWorld, type WorldModel } from "./library/world/world.ts";
import { Unsupported, type Lessons, type Program } from "./specialise/pass.ts";
import { specialise } from "./specialise/specialise.ts";
import { optimise, type LoopOptions, type Optimised } from "./transform/optimise.ts";

export interface CompiledStep {
  readonly info: StepInfo;
  readonly forms: Forms;
  readonly listSettings: readonly string[];
  readonly shares: Optimised["shares"];
}

interface Job {
  readonly name: string;
  /** As `Changes` names it. */
  readonly root: string;
  readonly entry: Step;
  /** The user's function, to point at when nothing closer is known. */
  readonly source: unknown;
  readonly isKernel?: boolean;
  readonly isSystem?: boolean;
  readonly onlyReads?: boolean;
}

type Form = Optimised & { readonly lessons: Lessons };

/** An engine refuses a function with more than 50,000 locals. */
const MOST_NODES = 45_000;

const notesOf = (forms: readonly Form[], prefix: string): string[] => [
  ...new Set(
    forms.flatMap(({ lessons }) =>
      [...lessons.notes].flatMap((note) => (note.startsWith(prefix) ? note.slice(prefix.length) : [])),
    ),
  ),
];

const writesState = ({ op, access }: Node): boolean => op !== "load" && access?.region.role === "state";

export class StepCompiler {
  readonly model: WorldModel;
  readonly #program: Program;
  readonly #definition: Definition;
  readonly #shared = new Set<Func>();
  readonly #outcomes = new Map<Job, Form[] | Fallback>();

  readonly #loops: LoopOptions;
  #shareCount = 0;

  constructor(program: Program, definition: Definition, loops: LoopOptions) {
    this.#loops = loops;
    this.#program = program;
    this.#definition = definition;
    this.model = modelWorld(definition.schema);
  }

  readonly #remainder = (): Func => {
    if (this.#shared.size === 0) {
      const { func } = specialise(this.#program, { name: "remainder", entry: remainder, mayGuess: false, arity: 2 });
      this.#shared.add(optimise(func, { mayGuess: false, remainder: this.#remainder }, this.#shared).func);
    }
    return [...this.#shared][0];
  };

  #form(job: Job, mayGuess: boolean, loops = job.isSystem && mayGuess ? this.#loops : {}): Form {
    const { name, entry } = job;
    const { func, lessons } = specialise(this.#program, { name: mayGuess ? name : `${name} (exact)`, entry, mayGuess });
    // The host then runs it, and sees by the hash whether the state has changed.
    if (job.onlyReads && reachedFrom([func]).some(({ body = [] }) => contains(body, writesState)))
      throw new Unsupported("It may write to the world", "Only read in a measure.", undefined);
    const form = optimise(
      func,
      {
        mayGuess,
        remainder: this.#remainder,
        sites: this.#loops.sites,
        ...loops,
        firstShare: this.#shareCount,
        keepsAll: this.#definition.schema.hash === "paged",
      },
      this.#shared,
    );
    this.#shareCount += form.shares.length;
    const funcs = reachedFrom([form.func, ...form.shares.map((share) => share.func)]);
    if (funcs.every(({ body = [] }) => sizeOf(body) < MOST_NODES)) return { ...form, lessons };
    if (loops.lanes || loops.threads) return this.#form(job, mayGuess, {});
    throw new Unsupported("The system is too large to compile", "Split it into several systems.", undefined);
  }

  #fallback({ source }: Job, construct: string, remedy: string, place?: { file: string; line: number }): Fallback {
    const live = typeof source === "function" ? this.#program.reflection.functionOf(source) : undefined;
    const start = live && "script" in live ? live.script.placeOf(live.node)() : { file: "", line: 0 };
    return { ...(place ?? start), construct, remedy };
  }

  #attempt(job: Job, mayGuess: boolean): Form | Fallback {
    try {
      return this.#form(job, mayGuess);
    } catch (error) {
      if (error instanceof Unsupported) return this.#fallback(job, error.message, error.remedy, error.place);
      if (process.env.RETICK_COMPILER_FAULTS === "throw") throw error;
      return this.#fallback(
        job,
        `The compiler failed on it (${String(error)})`,
        "Its results are right all the same. Please report this.",
      );
    }
  }

  #compile(job: Job): Form[] | Fallback {
    const quick = this.#attempt(job, true);
    if (!("func" in quick)) return quick;
    if (!quick.guesses && notesOf([quick], "small ").length === 0) return [quick];
    const exact = this.#attempt(job, false);
    // Only the exact form shows that no path reads what an earlier call left in a buffer.
    return "func" in exact ? [quick, exact] : quick.lessons.buffers.size > 0 ? exact : [quick];
  }

  #outcome(job: Job): Form[] | Fallback {
    if (!this.#outcomes.has(job)) this.#outcomes.set(job, this.#compile(job));
    return this.#outcomes.get(job) as Form[] | Fallback;
  }

  /** Compiled code leaves a module's buffer as it was, so all code that uses one must write it before reading it. */
  #checkBuffers(job: Job, forms: readonly Form[], all: readonly Job[]): Fallback | undefined {
    for (const [buffer, name] of forms.flatMap(({ lessons }) => [...lessons.buffers])) {
      const isProved = (root: string): boolean =>
        all.some((other) => other.root === root && !other.isKernel && Array.isArray(this.#outcome(other)));
      const reader = this.#program.changes.usersOf(buffer).find((root) => !isProved(root));
      if (reader)
        return this.#fallback(
          job,
          `${name} is shared with ${reader.replace("system:", "")}, which may read what was left in it`,
          "Give each its own, or keep it in a resource.",
        );
    }
    return undefined;
  }

  #finish(job: Job, all: readonly Job[]): CompiledStep {
    const { name, isKernel } = job;
    const outcome = this.#outcome(job);
    const fallback = Array.isArray(outcome) ? this.#checkBuffers(job, outcome, all) : outcome;
    const forms = Array.isArray(outcome) && !fallback ? outcome : [];
    const exposed = forms.map(({ lessons }) => lessons.exposed).find((each) => each);
    const exposure =
      exposed &&
      this.#fallback(
        job,
        `A program that imports the module could change its export ${exposed.name}`,
        "Freeze it, do not export it, or make it a setting.",
        exposed.place,
      );
    const as = isKernel ? "kernel" : fallback ? "typescript" : "compiled";
    const info = {
      name,
      as,
      undoes: forms.map(({ undoes }) => undoes),
      smallSettings: notesOf(forms, "small "),
      exposure,
      lanes: forms[0]?.verdicts.lanes ? LANES : 1,
      threads: forms[0]?.verdicts.threads ?? false,
      advice: forms[0]?.verdicts.advice,
      fallback: isKernel ? undefined : fallback,
    } as const;
    return {
      info,
      forms: forms.map(({ func }) => func),
      listSettings: notesOf(forms, "lists "),
      shares: forms.flatMap(({ shares }) => shares),
    };
  }

  /** The systems, the end of the tick, `done`, the actions, the measures, and `observe`. */
  compileAll(usesKernels: boolean): CompiledStep[] {
    const { model } = this;
    const { systems, behaviour } = this.#definition;
    const ofSystems = systems.map((system, index): Job => {
      const isKernel = usesKernels && system.kernel !== undefined;
      return {
        name: system.name,
        root: `system:${system.name}`,
        entry: systemStep(model, system, index, isKernel),
        source: system.run,
        isKernel,
        isSystem: true,
      };
    });
    const others: Job[] = [
      { name: "done", root: "done", entry: doneStep(model, behaviour), source: behaviour.done },
      ...Object.entries(behaviour.actions ?? {}).map(([type, spec]) => ({
        name: `action:${type}`,
        root: `action:${type}`,
        entry: actionStep(model, spec),
        source: spec.apply,
      })),
      ...Object.entries(behaviour.measures ?? {}).map(([name, read]) => ({
        name: `measure:${name}`,
        root: `measure:${name}`,
        entry: measureStep(model, read),
        source: read,
        onlyReads: true,
      })),
    ];
    const { observe } = behaviour;
    if (observe)
      others.push({ name: "observe", root: "observe", entry: observeStep(model, behaviour), source: observe });
    const proofs = (["setup", "result"] as const).map((name) => ({
      name,
      root: name,
      entry: proofStep(model, behaviour, name),
      source: behaviour[name],
    }));
    const finish = (job: Job): CompiledStep => this.#finish(job, [...ofSystems, ...others, ...proofs]);
    const end: CompiledStep = {
      info: { name: "", as: "kernel", undoes: [false], smallSettings: [], lanes: 1, threads: false },
      forms: [END_OF_TICK],
      listSettings: [],
      shares: [],
    };
    return [...ofSystems.map(finish), end, ...others.map(finish)];
  }
}
