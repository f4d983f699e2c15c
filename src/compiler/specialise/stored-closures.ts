// A function that the system makes is stored in the heap as a record of the variables that it has captured.

import type { Variable } from "../load/script.ts";
import { ownerOfThis } from "./frame.ts";
import { readField } from "./heap.ts";
import type { Pass } from "./pass.ts";
import { settled } from "./pattern.ts";
import { bind, readBinding, Scope } from "./scope.ts";
import { idOf, type Closure, type Pointer, type Value, type Virtual } from "./values.ts";

/** The prototype of the records of one function's closures. */
class StoredCode {
  readonly $closure: Closure;
  readonly $captured: readonly object[];

  constructor(closure: Closure, captured: readonly object[]) {
    this.$closure = closure;
    this.$captured = captured;
  }
}
Object.setPrototypeOf(StoredCode.prototype, Function.prototype);

const codes = new Map<string, StoredCode>();
const records = new WeakMap<Closure, Virtual>();

function recordOf(pass: Pass, closure: Closure): Virtual {
  const earlier = records.get(closure);
  if (earlier && pass.path.contents.has(earlier)) return earlier;
  const { script, node, scope } = closure;
  const outer = script.scopeOf(node)?.through.map(({ resolved }) => resolved) ?? [];
  const usesThis = node.type === "ArrowFunctionExpression" && /\b(this|super)\b/.test(script.textOf(node));
  const ownName = node.id && script.variableOf(node.id);
  const captured = [...new Set([...outer, ownName, usesThis && ownerOfThis(script, node)])].filter(
    (key): key is Variable => Boolean(key && scope.find(key)),
  );
  const values = captured.map((key) => {
    const binding = scope.find(key);
    if (binding?.kind === "fixed" || (binding?.kind === "box" && !binding.changes))
      return readBinding(pass, key, binding);
    return pass.unsupported(
      `A function that shares the variable ${key.name} is kept in an array or an object`,
      "Let it capture only constants. What changes can be a field of one.",
    );
  });
  const name = [node, scope.origin.value, ...captured].map(idOf).join();
  if (!codes.has(name)) codes.set(name, new StoredCode({ ...closure, scope: new Scope(scope.origin) }, captured));
  const record = pass.make(codes.get(name) as StoredCode, { keys: captured.map((_, at) => `#${at}`), values });
  records.set(closure, record);
  return record;
}

/** The value, with a record for each closure that it may be. */
export function storable(pass: Pass, given: Value): Value {
  const value = settled(given, pass.path);
  if (value.kind === "closure") return recordOf(pass, value);
  if (value.kind !== "choice") return value;
  return { ...value, options: value.options.map((option) => option && storable(pass, option)) };
}

/** Undefined if it points to no function. */
export function storedClosure(pass: Pass, pointer: Pointer): Closure | undefined {
  const { prototype } = pointer.shape;
  if (!(prototype instanceof StoredCode)) return undefined;
  const scope = new Scope(prototype.$closure.scope);
  prototype.$captured.forEach((key, at) => bind(pass, scope, key, `#${at}`, readField(pass, pointer, at), false));
  return { ...prototype.$closure, scope };
}
