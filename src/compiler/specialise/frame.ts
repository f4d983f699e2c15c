import type { AnyNode } from "acorn";
import type { ClassNode, FunctionNode, Script } from "../load/script.ts";
import type { Label, Pass } from "./pass.ts";
import { Scope } from "./scope.ts";

/** Where a `break` or a `continue` goes. */
export interface JumpTarget {
  readonly names: readonly string[];
  readonly breakTo: Label;
  readonly continueTo?: Label;
  /** Whether a `break` with no name may mean it. */
  readonly isImplicit: boolean;
}

/** The place in a function's code that is being specialised. */
export interface Frame {
  readonly pass: Pass;
  readonly scope: Scope;
  readonly returnTo?: Label;
  readonly targets: readonly JumpTarget[];
  /** In a derived class's constructor: what `super(…)` does. */
  readonly constructSuper?: (args: AnyNode[], frame: Frame) => void;
}

export const nested = (frame: Frame): Frame => ({ ...frame, scope: new Scope(frame.scope) });

const MOST_STEPS = 4_000_000;

/** Notes the node as the place of what follows, if it is the user's. */
export function arriveAt({ pass, scope: { script } }: Frame, node: AnyNode): void {
  if (++pass.steps > MOST_STEPS)
    pass.unsupported("The system is too large to compile", "Split it into several systems.");
  pass.isInEngine = script.isEngine;
  if (!script.isEngine) pass.out.place = script.placeOf(node);
}

/** The function or class whose `this` a node sees. */
export function ownerOfThis(script: Script, node: AnyNode): FunctionNode | ClassNode | undefined {
  for (let at = script.parentOf(node); at; at = script.parentOf(at)) {
    if (/^(Function|Class)(Declaration|Expression)$/.test(at.type)) return at as FunctionNode | ClassNode;
  }
  return undefined;
}
