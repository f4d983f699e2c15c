// Variables. One that never changes is just its value; any other is a virtual, so that paths can differ in it.

import type { Identifier } from "acorn";
import { BOX_BYTES, MOST_BOXES } from "../../wasm/compiled-format.ts";
import { Linked, linked, type Node } from "../ir/node.ts";
import type { LiveFunction } from "../load/reflection.ts";
import { isReassigned, type Script, type Variable } from "../load/script.ts";
import { bufferVariable, lift } from "./buffers.ts";
import { slotFor, storeIn, type Slot } from "./heap.ts";
import { START_OVER, type Pass } from "./pass.ts";
import { define, getNamed } from "./properties.ts";
import { known, type Value, type Virtual } from "./values.ts";

type Binding =
  | { readonly kind: "fixed"; readonly value: Value; readonly func: object }
  | { readonly kind: "cell"; readonly cell: Virtual; readonly func: object }
  | {
      readonly kind: "box";
      readonly slot: Slot;
      readonly at: Node;
      readonly offset: number;
      readonly changes: boolean;
    };

const BOXES = new Linked(["spare", "boxes"]);

// prettier-ignore
const GLOBALS = new Set([
  "undefined", "NaN", "Infinity", "Math", "Number", "Boolean", "BigInt", "String", "Symbol", "Object", "Array", "Map", "Set",
  "isNaN", "isFinite", "Int8Array", "Uint8Array", "Int16Array", "Uint16Array", "Int32Array", "Uint32Array",
  "Float32Array", "Float64Array", "BigInt64Array", "BigUint64Array", "ArrayBuffer",
]);

export class Scope {
  readonly parent: Scope | undefined;
  readonly script: Script;
  /** The function from loading that this code lies in. It has the variables that no scope here declares. */
  readonly origin: LiveFunction;
  /** By variable, or by function for its `this`. */
  readonly bindings = new Map<object, Binding>();

  constructor(outer: Scope | LiveFunction) {
    this.parent = outer instanceof Scope ? outer : undefined;
    this.script = outer.script;
    this.origin = outer instanceof Scope ? outer.origin : outer;
  }

  find(key: object): Binding | undefined {
    return this.bindings.get(key) ?? this.parent?.find(key);
  }
}

const isStatic = (value: Value): boolean => value.kind === "known" || value.kind === "closure" || value.kind === "hook";

export type Box = Binding & { kind: "box" };

export function newBox(pass: Pass, site: string, name: string, changes: boolean): Box {
  if (pass.func !== pass || pass.boxCount === MOST_BOXES)
    pass.unsupported(`${name} is shared between two recursive functions`, "Pass it as an argument.");
  const offset = pass.boxCount++ * BOX_BYTES;
  return { kind: "box", slot: slotFor(pass, site), at: linked("num", BOXES), offset, changes };
}

export function bind(pass: Pass, scope: Scope, key: object, name: string, value: Value, changes: boolean): void {
  const { func } = pass;
  if (pass.lessons.boxed.has(key) && (changes || !isStatic(value))) {
    const box = newBox(pass, `${pass.site} ${name}`, name, changes);
    scope.bindings.set(key, box);
    return writeBox(pass, box, value);
  }
  const site = `${name}@${(key as Variable).identifiers?.[0]?.range?.[0]}`;
  scope.bindings.set(
    key,
    changes ? { kind: "cell", cell: pass.make(null, { values: [value] }, site), func } : { kind: "fixed", value, func },
  );
}

export function writeBox(pass: Pass, { slot, at, offset }: Box, value: Value): void {
  storeIn(pass, slot, at, () => [at, offset], value);
  if (slot.bytes > BOX_BYTES)
    pass.unsupported("A variable of a recursive function holds too many kinds of value", "Give it values of one kind.");
}

/** A function that was written apart can reach its caller's variables only through memory. */
function reach(pass: Pass, key: object, binding: Binding): Binding {
  if (binding.kind === "box" || binding.func === pass.func || (binding.kind === "fixed" && isStatic(binding.value)))
    return binding;
  if (pass.lessons.boxed.has(key)) pass.outlived();
  pass.lessons.boxed.add(key);
  throw START_OVER;
}

export function readBinding(pass: Pass, key: object, found: Binding): Value {
  const binding = reach(pass, key, found);
  if (binding.kind === "box") return binding.slot.read(pass, binding.at, binding.offset);
  return binding.kind === "fixed" ? binding.value : pass.contentsOf(binding.cell).values[0];
}

export function declare(pass: Pass, scope: Scope, name: Identifier, value: Value): void {
  const variable = scope.script.variableOf(name) as Variable;
  const isHoisted = variable.defs.some(({ parent }) => parent?.type === "VariableDeclaration" && parent.kind === "var");
  if (isHoisted && scope.find(variable)) assign(pass, scope, name, value);
  else bind(pass, scope, variable, name.name, value, isReassigned(variable));
}

/** What holds a captured variable, if it changes after loading. */
function holderOf(pass: Pass, { script, origin }: Scope, variable: Variable): Value | undefined {
  const { name, identifiers } = variable;
  const start = identifiers[0]?.range?.[0] ?? origin.node.start + 1;
  if (start > origin.node.start && start < origin.node.end && identifiers[0] !== (origin.node as { id?: unknown }).id) {
    if (name === "arguments") pass.unsupported("`arguments` is used", "Use a rest parameter: (...values).");
    pass.unsupported(`${name} is used before it is declared`, "Declare it first.");
  }
  const write = pass.program.reflection.laterWrite(script, variable);
  return write && bufferVariable(pass, script, variable, write);
}

export function read(pass: Pass, scope: Scope, name: Identifier): Value {
  const variable = scope.script.variableOf(name);
  if (!variable) {
    if (GLOBALS.has(name.name)) return known(Reflect.get(globalThis, name.name));
    const remedy =
      name.name === "console"
        ? "Emit a command, and print it outside the simulation."
        : "Use only the world, plain data and retick/math.";
    pass.unsupported(`${name.name} belongs to the host`, remedy);
  }
  const binding = scope.find(variable);
  if (binding) return readBinding(pass, variable, binding);
  const holder = holderOf(pass, scope, variable);
  return holder ? getNamed(pass, holder, "value") : lift(pass, scope.origin.captured(name.name), name.name);
}

export function assign(pass: Pass, scope: Scope, name: Identifier, value: Value): void {
  const variable =
    scope.script.variableOf(name) ?? pass.unsupported(`The global ${name.name} is assigned`, "Keep it in a resource.");
  if (
    variable.defs.some(
      ({ type, parent }) => type === "ImportBinding" || (parent as { kind?: string } | null)?.kind === "const",
    )
  ) {
    pass.retreat("it throws a TypeError");
  }
  const found = scope.find(variable);
  const binding = found && reach(pass, variable, found);
  if (binding?.kind === "box") return writeBox(pass, binding, value);
  if (binding?.kind === "fixed") pass.unsupported(`${name.name} cannot be assigned`, "Use another variable.");
  if (binding) return pass.path.set(binding.cell, { values: [value] });
  const holder = holderOf(pass, scope, variable);
  define(
    pass,
    holder ?? pass.unsupported(`${name.name} is assigned after loading`, "Keep it in a resource."),
    "value",
    value,
  );
}
