// Conditions on entities, such as `creature && Health.hp < 10`. They are interpreted, and never run as code.

import jsep from "jsep";
import { messageOf, RetickError, show } from "../errors.ts";
import { select } from "./select.ts";
import type { ViewColumn } from "./state-view.ts";

export type EntityFilter = (kind: string, slot: number) => boolean;
type Term = (kind: string, slot: number) => unknown;

// Loose equality lets a 64-bit field be compared with a number.
const OPERATORS: Readonly<Record<string, (left: number, right: number) => unknown>> = {
  "==": (left, right) => left == right,
  "!=": (left, right) => left != right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

function refuse(what: string): never {
  const forms = "Use fields, kind, slot, numbers, 'text', == != < <= > >=, && || ! and brackets.";
  throw new RetickError("usage", `The condition cannot be read: ${what}. ${forms}`);
}

function pathOfNode(node: jsep.Expression): string {
  if (node.type === "Identifier") return node.name as string;
  if (node.type !== "MemberExpression") refuse("a path is malformed");
  const { object, property, computed } = node as jsep.MemberExpression;
  return computed ? `${pathOfNode(object)}[${property.raw}]` : `${pathOfNode(object)}.${property.name}`;
}

/** A field gives its value, or undefined for an entity without it. A kind or a component gives true or false. */
function compilePath(view: readonly ViewColumn[], path: string): Term {
  if (path === "kind" || path === "slot") return (kind, slot) => (path === "kind" ? kind : slot);
  const matches = select(view, [path]);
  const isField = matches.every(({ column }) => path.replace(/\[\d+\]$/, "").endsWith(column.reader.info.name));
  return (kind, slot) => {
    const match = matches.find(({ column, slot: only = slot }) => {
      const owner = column.reader.info.kind;
      return owner === undefined || (owner === kind && only === slot && column.has(slot));
    });
    if (!match) return undefined;
    const { info } = match.column.reader;
    const value = match.column.value(info.kind === undefined ? 0 : slot, match.element);
    return isField || path.endsWith(info.name) ? value : true;
  };
}

function compileBinary(view: readonly ViewColumn[], node: jsep.BinaryExpression): Term {
  const [left, right] = [node.left, node.right].map((side) => compile(view, side));
  if (node.operator === "&&") return (kind, slot) => left(kind, slot) && right(kind, slot);
  if (node.operator === "||") return (kind, slot) => left(kind, slot) || right(kind, slot);
  const compare = OPERATORS[node.operator.slice(0, 2)] ?? refuse(`it has the operator ${show(node.operator)}`);
  return (kind, slot) => {
    const [first, second] = [left(kind, slot), right(kind, slot)];
    return first !== undefined && second !== undefined && compare(first as number, second as number);
  };
}

function compile(view: readonly ViewColumn[], node: jsep.Expression): Term {
  switch (node.type) {
    case "Literal":
      return () => node.value;
    case "Identifier":
    case "MemberExpression":
      return compilePath(view, pathOfNode(node));
    case "BinaryExpression":
      return compileBinary(view, node as jsep.BinaryExpression);
    case "UnaryExpression": {
      const operand = compile(view, node.argument as jsep.Expression);
      if (node.operator === "!") return (kind, slot) => !operand(kind, slot);
      if (node.operator === "-") return (kind, slot) => -Number(operand(kind, slot));
      return refuse(`it has the operator ${show(node.operator)}`);
    }
    default:
      return refuse("it is not one comparison, or several joined by && or ||");
  }
}

export function compileWhere(view: readonly ViewColumn[], condition: string): EntityFilter {
  let tree: jsep.Expression;
  try {
    tree = jsep(condition);
  } catch (error) {
    return refuse(messageOf(error));
  }
  const term = compile(view, tree);
  return (kind, slot) => Boolean(term(kind, slot));
}
