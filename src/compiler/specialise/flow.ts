// Control that is decided at run time: labels, branches, and doing a thing for each option of a choice.

import { isPure, Node } from "../ir/node.ts";
import { refuseLeftover } from "./buffers.ts";
import { mergeEdges } from "./merge.ts";
import { DEAD_END, type Edge, type Label, type Pass } from "./pass.ts";
import { Path } from "./path.ts";
import { settled } from "./pattern.ts";
import { pickNode, suppose, tagIsIn, tagOf } from "./tags.ts";
import { computed, identityOf, isSame, nodeOf, typeOf, UNDEFINED, type Choice, type Value } from "./values.ts";

export const newLabel = (op: "block" | "loop"): Label => ({ node: new Node(op, "none") });

/** The jump itself is added when the label closes, since only then is it known what it must pass. */
function addEdge(pass: Pass, label: Label, value: Value): void {
  const body: Node[] = [];
  pass.out.node("block", "none", [], { body, params: [] });
  pass.edges.push({ label, body, path: pass.path, value });
}

export function jump(pass: Pass, label: Label, value = UNDEFINED): never {
  addEdge(pass, label, value);
  throw DEAD_END;
}

export function takeEdges(pass: Pass, label: Label, since: number): Edge[] {
  const recent = pass.edges.splice(since);
  pass.edges.push(...recent.filter((edge) => edge.label !== label));
  return recent.filter((edge) => edge.label === label);
}

/** Runs code that may jump to its own end. */
export function labelled(pass: Pass, run: (label: Label) => Value): Value {
  const label = newLabel("block");
  const { body } = pass.out;
  const [start, since] = [body.length, pass.edges.length];
  const value = pass.attempt(() => run(label));
  if (value && !pass.edges.slice(since).some((edge) => edge.label === label)) return value;
  if (value) addEdge(pass, label, value);
  const edges = takeEdges(pass, label, since);
  if (edges.length === 0) throw DEAD_END;
  const [only] = edges;
  if (edges.length === 1 && body.at(-1)?.body === only.body) body.pop();
  else {
    label.node.body = body.splice(start);
    pass.out.add(label.node);
    if (edges.length > 1) return mergeEdges(pass, label.node, edges);
    label.node.params = [];
    only.body.push(new Node("br", "none", [], { target: label.node }));
  }
  pass.path = only.path;
  return only.value;
}

interface Case {
  /** The tags that lead to it. */
  readonly indexes: readonly number[];
  run(): Value;
}

interface Arm extends Pick<Case, "indexes"> {
  readonly body: Node[];
  readonly path: Path;
  /** Undefined if control does not come out of it. */
  readonly value: Value | undefined;
}

/** Cheap enough to compute on both sides of a branch, and with no guess that the branch may be guarding. */
const LONGEST_EAGER_ARM = 6;
const NEVER_EAGER = new Set(["mod", "div", "sqrt", "floor", "ceil", "trunc", "round", "assume"]);
const isEager = (node: Node): boolean => isPure(node) && !NEVER_EAGER.has(node.op) && node.type !== "i64";

export function choose(pass: Pass, tag: Node, values: readonly (Value | undefined)[]): Value {
  const present = values.filter((value) => value !== undefined);
  const [first] = present;
  if (present.every((value) => isSame(value, first))) return first;
  const type = typeOf(first);
  const areAlike = (type === "number" || type === "boolean") && present.every((value) => typeOf(value) === type);
  if (!areAlike) return { kind: "choice", tag, options: values };
  return computed(
    pickNode(
      pass,
      tag,
      values.map((value) => value && nodeOf(value)),
    ),
  );
}

function runArm(pass: Pass, tag: Node, { indexes, run }: Case, before: Path): Arm {
  const body: Node[] = [];
  pass.path = new Path(before);
  pass.path.narrow(tag, indexes);
  if (tag.op === "toNumber") suppose(pass, tag.args[0], indexes[0] === 1);
  const value = pass.out.within(body, () => pass.attempt(run));
  return { indexes, body, path: pass.path, value };
}

function runCases(pass: Pass, tag: Node, cases: readonly Case[]): Value {
  const { out, path: before } = pass;
  const arms = cases.map((each) => runArm(pass, tag, each, before));
  pass.path = before;
  let rest = arms;
  const testFor = (arm: Arm): Node => {
    rest = rest.filter((other) => other !== arm);
    return tagIsIn(
      pass,
      tag,
      arm.indexes,
      rest.flatMap(({ indexes }) => indexes),
    );
  };
  const carryOn = ({ body, path }: Arm): void => {
    for (const node of body) out.body.push(node);
    path.isTouched ||= before.isTouched;
    pass.path = path;
  };

  for (const arm of arms.filter(({ value }) => !value)) {
    if (rest.length === 1) break;
    const test = testFor(arm);
    const retreat =
      arm.body.at(-1)?.op === "retreat" && arm.body.slice(0, -1).every(isPure) ? arm.body.at(-1) : undefined;
    if (retreat) out.add(retreat.withArgs([out.node("not", "bool", [test])], { op: "guard" }));
    else out.node("if", "none", [test], { body: arm.body });
  }
  if (rest.length === 1) {
    carryOn(rest[0]);
    if (!rest[0].value) throw DEAD_END;
    return rest[0].value;
  }
  if (rest.every(({ body, path }) => !path.isTouched && body.length <= LONGEST_EAGER_ARM && body.every(isEager))) {
    const values: Value[] = [];
    for (const { indexes, body, value, path } of rest) {
      out.body.push(...body);
      for (const index of indexes) values[index] = settled(value as Value, path);
    }
    if (rest.length < arms.length)
      before.narrow(
        tag,
        rest.flatMap(({ indexes }) => indexes),
      );
    return choose(pass, tag, Array.from(values));
  }
  return labelled(pass, (label) => {
    for (const arm of rest.slice(0, -1)) {
      const test = testFor(arm);
      pass.path = arm.path;
      out.within(arm.body, () => addEdge(pass, label, arm.value as Value));
      out.node("if", "none", [test], { body: arm.body });
    }
    carryOn(rest[0]);
    return rest[0].value as Value;
  });
}

export function branch(pass: Pass, condition: Value, then: () => Value, otherwise: () => Value): Value {
  if (condition.kind === "known") return condition.value ? then() : otherwise();
  const cases = [
    { indexes: [1], run: then },
    { indexes: [0], run: otherwise },
  ];
  return runCases(pass, tagOf(pass, nodeOf(condition)), cases);
}

export function when(pass: Pass, condition: Value, then: () => unknown): void {
  branch(
    pass,
    condition,
    () => (then(), UNDEFINED),
    () => UNDEFINED,
  );
}

function groupsOf({ options }: Choice): number[][] {
  const groups = new Map<unknown, number[]>();
  options.forEach((option, index) => {
    if (!option) return;
    const type = typeOf(option);
    const key = type === "number" || type === "boolean" ? type : identityOf(option);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(index);
  });
  return [...groups.values()];
}

/** Calls `use` with each thing that a value may be. It never gets a choice. */
export function split(pass: Pass, given: Value, use: (value: Value) => Value): Value {
  const value = settled(given, pass.path);
  if (value.kind === "leftover") refuseLeftover(pass, value);
  if (value.kind !== "choice") return use(value);
  const cases = groupsOf(value).map((indexes) => {
    const run = (): Value => {
      if (indexes.length === 1) return split(pass, value.options[indexes[0]] as Value, use);
      const members: Value[] = [];
      for (const index of indexes) members[index] = value.options[index] as Value;
      return split(pass, choose(pass, value.tag, Array.from(members)), use);
    };
    return { indexes, run };
  });
  return cases.length === 1 ? cases[0].run() : runCases(pass, value.tag, cases);
}

/** The same, for several values at once. */
export function splitAll(
  pass: Pass,
  values: readonly Value[],
  use: (values: Value[]) => Value,
  done: Value[] = [],
): Value {
  if (done.length === values.length) return use(done);
  return split(pass, values[done.length], (value) => splitAll(pass, values, use, [...done, value]));
}
