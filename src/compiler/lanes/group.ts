// Four rows at once. A branch that the lanes may take apart becomes a mask; any other stays a jump.

import type { Builder } from "../ir/builder.ts";
import { contains, definedIn, isFloating, jumpsOutOf, param, walk, type Node } from "../ir/node.ts";
import { weightOf } from "../rows/estimate.ts";
import type { Row } from "../rows/row.ts";
import { Variable } from "../rows/variable.ts";
import { onlyGivesUp, type Divergence } from "./divergence.ts";
import { isContiguous, LaneMemory } from "./memory.ts";
import { laneByLane, operate, type Context } from "./operations.ts";
import { EACH_LANE, isWide, ONES, uniform, vectors, Vectors, ZEROS, type Lanes } from "./vectors.ts";

/** The lanes that wait at a masked label, and what each brought. */
interface Waiting {
  readonly mask: Variable;
  readonly phis: readonly (readonly Variable[])[];
  isEmpty: boolean;
}

/** Code that costs more than this is skipped when no lane runs it. */
const WORTH_SKIPPING = 12;

const variablesFor = ({ type }: Node): Variable[] => (isWide(type) ? [0, 1] : [0]).map(() => new Variable("v128"));

class GroupWriter implements Context {
  readonly vectors: Vectors;
  readonly memory: LaneMemory;
  readonly #out: Builder;
  readonly #divergence: Divergence;
  readonly #giveUp: Node;
  readonly #values = new Map<Node, Lanes>();
  readonly #labels = new Map<Node, Node>();
  readonly #waiting = new Map<Node, Waiting>();
  readonly #kept = new Map<Node, Variable[]>();
  /** The lanes that are running. Undefined if none can be. */
  #mask: Node | undefined = ONES;
  /** Whether some lane is known to be running. */
  #isOccupied = true;
  #skippable = 0;
  #worthSkipping = WORTH_SKIPPING;

  constructor(row: Row, divergence: Divergence, out: Builder, before: Builder, phis: readonly Node[], giveUp: Node) {
    const inside = definedIn(row.body);
    const outer = new Set<Node>();
    walk(row.body, ({ args }) =>
      args.forEach((arg) => !inside.has(arg) && !row.params.includes(arg) && outer.add(arg)),
    );
    this.vectors = new Vectors(out, before, (node) => outer.has(node));
    this.memory = new LaneMemory(this.vectors);
    [this.#out, this.#divergence, this.#giveUp] = [out, divergence, giveUp];
    row.params.forEach((phi, at) => this.#values.set(phi, { kind: "scalar", node: phis[at], step: at === 0 ? 1 : 0 }));
  }

  readonly lanesOf = (node: Node): Lanes => {
    const kept = this.#kept.get(node);
    if (kept) return vectors(...kept.map((part) => part.get(this.#out)));
    return (!isFloating(node) && this.#values.get(node)) || uniform(node);
  };

  /** Its first lane must be running. */
  beginWith(mask: Node): void {
    this.#mask = mask;
    // Among a few candidates, whether any lane runs is too hard to predict.
    this.#worthSkipping = 5 * WORTH_SKIPPING;
  }

  giveUpWhere(mask: Node): void {
    const out = this.#out;
    const both = this.vectors.both(this.#mask as Node, mask);
    if (both === ONES || (mask === ONES && this.#isOccupied)) out.br(this.#giveUp);
    else out.when(out.op("v128.any_true", both), () => out.br(this.#giveUp));
  }

  #define(node: Node, value: Lanes): void {
    if (!this.#divergence.outliving.has(node)) return void this.#values.set(node, value);
    const [out, parts] = [this.#out, variablesFor(node)];
    const blended = this.vectors.blend(
      this.#mask as Node,
      this.vectors.partsOf(value),
      parts.map((part) => part.get(out)),
    );
    parts.forEach((part, at) => part.set(out, blended[at]));
    this.#kept.set(node, parts);
  }

  #scalar(node: Node): Node {
    return (this.lanesOf(node) as Lanes & { kind: "scalar" }).node;
  }

  /** Whether it may trap or never end on the values of a path that no lane takes. */
  #needsALane(node: Node): boolean {
    const { op, access, args } = node;
    // So within a label that all lanes take together, some lane is always running.
    if (node.body && !this.#divergence.masked.has(node) && !onlyGivesUp(node)) return true;
    if (op !== "load")
      return op === "loop" || (!this.#divergence.varying.has(node) && (op === "call" || /\.(div|rem)_/.test(op)));
    const address = this.lanesOf(args[0]);
    return (
      !access?.isSafe && address.kind === "scalar" && (address.step === 0 || isContiguous(access as never, address))
    );
  }

  /** Indexes that follow one another are checked by the first alone, except near the end. */
  #guard(condition: Node): void {
    const out = this.#out;
    const own = this.lanesOf(condition);
    const byLane = (): void => this.giveUpWhere(out.op("v128.not", this.vectors.maskOf(own)));
    if (own.kind === "scalar" && own.step === 0)
      return out.when(out.op("i32.eqz", own.node), () => this.giveUpWhere(ONES));
    const [index, length] = condition.op === "i32.lt_u" ? condition.args.map(this.lanesOf) : [];
    if (index?.kind !== "scalar" || length?.kind !== "scalar" || index.step !== 1 || length.step !== 0) return byLane();
    out.when(out.op("i32.ge_u", index.node, this.vectors.groupsBelow(length.node)), () =>
      this.#mask === ONES ? out.br(this.#giveUp) : byLane(),
    );
  }

  #plain(node: Node): void {
    const [out, mask] = [this.#out, this.#mask as Node];
    const args = node.args.map(this.lanesOf);
    const [result = node] = node.params ?? [];
    if (node.op === "store") return this.memory.store(node, args[0], args[1], mask, this.#skippable === 0);
    if (node.op === "keep") return this.memory.keep(node);
    if (node.op === "guard") return this.#guard(node.args[0]);
    const scalar = (operands: Node[]): Node =>
      node.callee ? out.call(node.callee, ...operands)[0] : out.add(node.withArgs(operands));
    if (!this.#divergence.varying.has(result))
      return this.#define(result, uniform(scalar(node.args.map((arg) => this.#scalar(arg)))));
    this.#define(
      result,
      node.op === "load"
        ? this.memory.load(node, args[0], mask)
        : node.callee
          ? laneByLane(this, node, args, scalar)
          : operate(this, node, args),
    );
  }

  #phiArgs(label: Node, args: readonly Node[]): Node[] {
    return (label.params ?? []).flatMap((phi, at) =>
      this.#divergence.varying.has(phi) ? this.vectors.partsOf(this.lanesOf(args[at])) : this.#scalar(args[at]),
    );
  }

  /** A label, an `if` or a jump that all running lanes take together. */
  #together(node: Node): void {
    const [out, mask, isOccupied] = [this.#out, this.#mask, this.#isOccupied];
    const { op, target, args } = node;
    if (target) {
      out.br(this.#labels.get(target) as Node, ...this.#phiArgs(target, args));
      return void (this.#mask = undefined);
    }
    const phis = (node.params ?? []).map((phi) =>
      this.#divergence.varying.has(phi) ? variablesFor(phi).map(() => param("v128")) : [param(phi.type)],
    );
    const definePhis = (): void =>
      node.params?.forEach((phi, at) =>
        this.#define(phi, this.#divergence.varying.has(phi) ? vectors(...phis[at]) : uniform(phis[at][0])),
      );
    const given = op === "if" ? [this.#scalar(args[0])] : op === "loop" ? this.#phiArgs(node, args) : [];
    const label = out.node(op, "none", given, { body: [], params: op === "if" ? undefined : phis.flat() });
    this.#labels.set(node, label);
    this.#skippable++;
    out.within(label.body as Node[], () => {
      if (op === "loop") definePhis();
      this.write(node.body as Node[]);
    });
    this.#skippable--;
    [this.#mask, this.#isOccupied] = [op === "loop" ? undefined : mask, isOccupied];
    if (op === "block") definePhis();
  }

  #wait(label: Node, args: readonly Node[]): void {
    const [out, mask, waiting] = [this.#out, this.#mask as Node, this.#waiting.get(label) as Waiting];
    const values = args.map((arg) => this.vectors.partsOf(this.lanesOf(arg)));
    waiting.phis.forEach((parts, at) => {
      const blended = waiting.isEmpty
        ? values[at]
        : this.vectors.blend(
            mask,
            values[at],
            parts.map((part) => part.get(out)),
          );
      parts.forEach((part, index) => part.set(out, blended[index]));
    });
    waiting.mask.set(out, waiting.isEmpty ? mask : out.op("v128.or", waiting.mask.get(out), mask));
    waiting.isEmpty = false;
    this.#mask = undefined;
  }

  #open(label: Node): Waiting {
    // A jump in a loop is passed many times, so only in a label with none can the first be known to come first.
    const isEmpty = !contains(label.body as Node[], ({ op }) => op === "loop");
    const waiting = { mask: new Variable("v128"), phis: (label.params ?? []).map(variablesFor), isEmpty };
    this.#waiting.set(label, waiting);
    return waiting;
  }

  #resume({ params = [] }: Node, { mask, phis }: Waiting, known?: Node): void {
    this.#mask = known ?? mask.get(this.#out);
    params.forEach((phi, at) => this.#define(phi, vectors(...phis[at].map((part) => part.get(this.#out)))));
  }

  #maskedBlock(node: Node): void {
    const [mask, isOccupied, waiting] = [this.#mask, this.#isOccupied, this.#open(node)];
    const keepsAll = !jumpsOutOf([node]);
    waiting.mask.set(this.#out, ZEROS);
    this.write(node.body as Node[], () => this.#wait(node, []));
    this.#resume(node, waiting, keepsAll ? mask : undefined);
    this.#isOccupied = keepsAll && isOccupied;
  }

  #maskedLoop(node: Node): void {
    const [out, waiting] = [this.#out, this.#open(node)];
    const { isEmpty } = waiting;
    waiting.isEmpty = true;
    this.#wait(node, node.args);
    this.#skippable++;
    out.block([], (done) =>
      out.loop([], (again) => {
        this.#resume(node, waiting);
        waiting.mask.set(out, ZEROS);
        [waiting.isEmpty, this.#isOccupied] = [isEmpty, true];
        this.write(node.body as Node[], () => undefined);
        out.when(out.op("v128.any_true", waiting.mask.get(out)), () => out.br(again));
        out.br(done);
      }),
    );
    this.#skippable--;
    this.#mask = undefined;
  }

  #maskedIf(node: Node): void {
    const [out, v, mask, isOccupied] = [this.#out, this.vectors, this.#mask as Node, this.#isOccupied];
    const condition = v.maskOf(this.lanesOf(node.args[0]));
    const body = node.body as Node[];
    if (onlyGivesUp(node)) return this.giveUpWhere(condition);
    const keepsAll = !jumpsOutOf(body);
    const through = new Variable("v128");
    let goesOn = false;
    through.set(out, ZEROS);
    [this.#mask, this.#isOccupied] = [v.both(mask, condition), false];
    this.write(body, () => {
      goesOn = true;
      through.set(out, this.#mask as Node);
    });
    const others = v.without(mask, condition);
    [this.#mask, this.#isOccupied] = keepsAll
      ? [mask, isOccupied]
      : [goesOn ? out.op("v128.or", others, through.get(out)) : others, false];
  }

  /** `atEnd` is given the lanes that run off the end of a masked body. */
  write(body: readonly Node[], atEnd?: () => void, from = 0): void {
    const out = this.#out;
    for (let at = from; at < body.length && this.#mask; at++) {
      const node = body[at];
      const isCostly = (): boolean =>
        body.slice(at).reduce((sum, each) => sum + (each.body ? WORTH_SKIPPING : weightOf(each)), 0) >
        this.#worthSkipping;
      if (!this.#isOccupied && (this.#needsALane(node) || isCostly())) {
        this.#isOccupied = true;
        this.#skippable++;
        out.when(out.op("v128.any_true", this.#mask), () => this.write(body, atEnd, at));
        this.#skippable--;
        return;
      }
      this.#step(node);
    }
    if (this.#mask) atEnd?.();
  }

  #step(node: Node): void {
    const { op, target } = node;
    const { masked, varying } = this.#divergence;
    this.#out.place = node.place;
    if (op === "retreat") {
      this.giveUpWhere(ONES);
      this.#mask = undefined;
    } else if (target && masked.has(target)) this.#wait(target, node.args);
    else if (op === "if" && (masked.has(node) || varying.has(node.args[0]))) this.#maskedIf(node);
    else if (masked.has(node) && op === "loop") this.#maskedLoop(node);
    else if (masked.has(node)) this.#maskedBlock(node);
    else if (target || node.body) this.#together(node);
    else this.#plain(node);
  }
}

/** `phis` are the first row's counter and the loop's other phis. Loop-invariant vectors go to `before`. */
export function writeGroup(
  row: Row,
  divergence: Divergence,
  out: Builder,
  before: Builder,
  phis: readonly Node[],
  giveUp: Node,
): void {
  const writer = new GroupWriter(row, divergence, out, before, phis, giveUp);
  const body: Node[] = [];
  out.within(body, () => writer.write(row.body));
  writer.memory.reset();
  for (const node of body) out.body.push(node);
  writer.memory.commit();
}

/** The outputs of the four rows from `counter`, of which only the first `left` are real, and so `running`. */
export function writeOutputs(
  row: Row,
  divergence: Divergence,
  out: Builder,
  before: Builder,
  counter: Node,
  left: Node,
  giveUp: Node,
): { vectors: Vectors; running: Node; outputs: Lanes[] } {
  const writer = new GroupWriter(row, divergence, out, before, [counter, ...row.params.slice(1)], giveUp);
  const v = writer.vectors;
  const running = out.op("i32x4.lt_u", v.literal("i32", ...EACH_LANE), v.splat(left));
  writer.beginWith(running);
  writer.write(row.body);
  return { vectors: v, running, outputs: (row.outputs ?? []).map(writer.lanesOf) };
}
