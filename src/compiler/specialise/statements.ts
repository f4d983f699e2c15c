import type * as Syntax from "acorn";
import type { AnyNode } from "acorn";
import { forEachOf, keysOf } from "../library/arrays.ts";
import type { FunctionNode } from "../load/script.ts";
import { bindPattern } from "./bindings.ts";
import { callLibrary } from "./calls.ts";
import { closureFrom, evaluate } from "./expressions.ts";
import { branch, jump, labelled, when } from "./flow.ts";
import { arriveAt, nested, type Frame, type JumpTarget } from "./frame.ts";
import { runLoop } from "./loops.ts";
import { negate, strictlyEqual, truthy } from "./operators.ts";
import type { Label } from "./pass.ts";
import { bind, declare, read } from "./scope.ts";
import { UNDEFINED, type Value } from "./values.ts";

type Loop = Syntax.ForStatement | Syntax.WhileStatement | Syntax.DoWhileStatement;

const withTarget = (frame: Frame, target: JumpTarget): Frame => ({ ...frame, targets: [target, ...frame.targets] });

/** Runs code for its effects, with a label at its end. */
function upTo(frame: Frame, run: (label: Label) => void): void {
  labelled(frame.pass, (label) => (run(label), UNDEFINED));
}

const isShortCircuit = (node: AnyNode): node is Syntax.LogicalExpression =>
  node.type === "LogicalExpression" && node.operator !== "??";

/**
 * Jumps if a test comes out as `outcome`, and gives whether that was known at build time. Each part of an `&&` or an `||`
 * is its own branch, so that what follows can rely on it.
 */
function jumpIf(frame: Frame, test: AnyNode, outcome: boolean, label: Label): boolean {
  const { pass } = frame;
  if (test.type === "UnaryExpression" && test.operator === "!") return jumpIf(frame, test.argument, !outcome, label);
  if (!isShortCircuit(test)) {
    const holds = truthy(pass, evaluate(frame, test));
    when(pass, outcome ? holds : negate(pass, holds), () => jump(pass, label));
    return holds.kind === "known";
  }
  let isKnown = false;
  upTo(frame, (decided) => {
    const isEnough = test.operator === "||";
    const isLeftKnown = jumpIf(frame, test.left, isEnough, isEnough === outcome ? label : decided);
    isKnown = jumpIf(frame, test.right, outcome, label) && isLeftKnown;
  });
  return isKnown;
}

function ifStatement(frame: Frame, { test, consequent, alternate }: Syntax.IfStatement): void {
  const { pass } = frame;
  const arm = (statement: AnyNode | null | undefined): Value => (statement && execute(frame, statement), UNDEFINED);
  if (!isShortCircuit(test))
    return void branch(
      pass,
      truthy(pass, evaluate(frame, test)),
      () => arm(consequent),
      () => arm(alternate),
    );
  upTo(frame, (end) => {
    upTo(frame, (otherwise) => {
      jumpIf(frame, test, false, alternate ? otherwise : end);
      arm(consequent);
      if (alternate) jump(pass, end);
    });
    arm(alternate);
  });
}

function loopStatement(outer: Frame, node: Loop, names: readonly string[]): void {
  const { pass } = outer;
  const frame = nested(outer);
  const { init, update } = node as Syntax.ForStatement;
  if (init) (init.type === "VariableDeclaration" ? execute : evaluate)(frame, init);
  const { script } = frame.scope;
  const own =
    init?.type === "VariableDeclaration" && init.kind === "let" ? (script.scopeOf(node)?.variables ?? []) : [];
  // Each turn has its own copy of these. Only a closure can tell, so only then is one made.
  const captured = own.filter(({ references, scope }) =>
    references.some(({ from }) => from.variableScope !== scope.variableScope),
  );
  const isChangedInBody = ({ references }: (typeof own)[number]): boolean =>
    references.some((reference) => reference.isWrite() && (reference.identifier.range?.[0] ?? 0) >= node.body.start);
  const turn = (breakTo: Label): void => {
    const inner = nested(frame);
    for (const variable of captured) {
      const name = variable.identifiers[0] as Syntax.Identifier;
      bind(pass, inner.scope, variable, name.name, read(pass, frame.scope, name), false);
    }
    upTo(frame, (continueTo) =>
      execute(withTarget(inner, { names, breakTo, continueTo, isImplicit: true }), node.body),
    );
    if (update) evaluate(frame, update);
  };
  const test = (exit: Label): boolean => (node.test ? jumpIf(frame, node.test, false, exit) : true);
  const mayUnroll = node.type === "ForStatement" && Boolean(node.test);
  if (captured.some(isChangedInBody))
    pass.unsupported(
      "A loop's counter is changed in its body and used by a function there",
      "Copy it to a constant for the function.",
    );
  pass.at(node.start, () => runLoop(pass, { test, turn, testsLast: node.type === "DoWhileStatement", mayUnroll }));
}

function forEachStatement(
  frame: Frame,
  node: Syntax.ForOfStatement | Syntax.ForInStatement,
  names: readonly string[],
): void {
  const { pass } = frame;
  const { left, body } = node;
  const source = evaluate(frame, node.right);
  upTo(frame, (breakTo) => {
    const run = ([item]: readonly Value[]): Value => {
      const inner = nested(frame);
      const declares = left.type === "VariableDeclaration";
      const { place } = pass.out;
      bindPattern(inner, declares ? left.declarations[0].id : left, item, declares);
      upTo(frame, (continueTo) => execute(withTarget(inner, { names, breakTo, continueTo, isImplicit: true }), body));
      pass.out.place = place;
      return UNDEFINED;
    };
    arriveAt(frame, node);
    pass.at(node.start, () =>
      callLibrary(pass, forEachOf, node.type === "ForInStatement" ? callLibrary(pass, keysOf, source) : source, {
        kind: "hook",
        run,
      }),
    );
  });
}

function switchStatement(
  outer: Frame,
  { discriminant, cases }: Syntax.SwitchStatement,
  names: readonly string[],
): void {
  const { pass } = outer;
  const value = evaluate(outer, discriminant);
  upTo(outer, (breakTo) => {
    const frame = withTarget(nested(outer), { names, breakTo, isImplicit: true });
    hoistFunctions(
      frame,
      cases.flatMap(({ consequent }) => consequent),
    );
    const entries: Label[] = [];
    const dispatch = (): never => {
      for (const [at, { test }] of cases.entries()) {
        if (test) when(pass, strictlyEqual(pass, value, evaluate(frame, test)), () => jump(pass, entries[at]));
      }
      return jump(pass, entries[cases.findIndex(({ test }) => !test)] ?? breakTo);
    };
    // Each case begins where a label ends, and the labels nest, so one case runs on into the next.
    const runThrough = (at: number): void => {
      if (at < 0) return dispatch();
      upTo(frame, (entry) => {
        entries[at] = entry;
        runThrough(at - 1);
      });
      for (const statement of cases[at].consequent) execute(frame, statement);
    };
    runThrough(cases.length - 1);
  });
}

function hoistFunctions(frame: Frame, statements: readonly AnyNode[]): void {
  for (const node of statements) {
    if (node.type === "FunctionDeclaration" && node.id)
      declare(frame.pass, frame.scope, node.id, closureFrom(frame, node as FunctionNode));
  }
}

export function runBlock(frame: Frame, statements: readonly AnyNode[]): void {
  hoistFunctions(frame, statements);
  for (const statement of statements) execute(frame, statement);
}

function jumpStatement(frame: Frame, { type, label }: Syntax.BreakStatement | Syntax.ContinueStatement): never {
  const isBreak = type === "BreakStatement";
  const target = frame.targets.find(({ names, isImplicit, continueTo }) =>
    label ? names.includes(label.name) : isImplicit && (isBreak || continueTo),
  );
  return jump(frame.pass, (isBreak ? target?.breakTo : target?.continueTo) as Label);
}

function execute(frame: Frame, node: AnyNode, names: readonly string[] = []): void {
  const { pass } = frame;
  arriveAt(frame, node);
  switch (node.type) {
    case "ExpressionStatement":
      return void evaluate(frame, node.expression);
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) {
        if (init || node.kind !== "var") bindPattern(frame, id, init ? evaluate(frame, init) : UNDEFINED, true);
      }
      return;
    case "BlockStatement":
      return runBlock(nested(frame), node.body);
    case "IfStatement":
      return ifStatement(frame, node);
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return loopStatement(frame, node, names);
    case "ForOfStatement":
    case "ForInStatement":
      return forEachStatement(frame, node, names);
    case "SwitchStatement":
      return switchStatement(frame, node, names);
    case "LabeledStatement": {
      const all = [...names, node.label.name];
      return upTo(frame, (breakTo) =>
        execute(withTarget(frame, { names: all, breakTo, isImplicit: false }), node.body, all),
      );
    }
    case "BreakStatement":
    case "ContinueStatement":
      return jumpStatement(frame, node);
    case "ReturnStatement":
      return jump(pass, frame.returnTo as Label, node.argument ? evaluate(frame, node.argument) : UNDEFINED);
    case "ThrowStatement":
      // The TypeScript body then runs, and throws the real thing from the real line.
      return pass.retreat("it throws");
    case "FunctionDeclaration":
    case "EmptyStatement":
    case "DebuggerStatement":
      return;
    case "TryStatement":
      return pass.unsupported("try is used", "Test for the case before it happens.");
    default:
      return void evaluate(frame, node);
  }
}
