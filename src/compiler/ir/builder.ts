import { signatureOf } from "../emit/opcodes.ts";
import { constant, Node, param, type Access, type Func, type Retreat, type Type } from "./node.ts";

export const i32 = (value: number): Node => constant("i32", value | 0);

/** Appends nodes to a body. */
export class Builder {
  body: Node[] = [];
  /** Given to each node that is added. */
  place: Node["place"];

  add(node: Node): Node {
    node.place ??= this.place;
    this.body.push(node);
    return node;
  }

  node(op: string, type: Type, args: Node[] = [], details?: Partial<Node>): Node {
    return this.add(new Node(op, type, args, details));
  }

  /** A WebAssembly instruction, by its name. */
  op(name: string, ...args: Node[]): Node {
    return this.node(name, signatureOf(name).result, args);
  }

  select(condition: Node, then: Node, otherwise: Node): Node {
    return then === otherwise ? then : this.node("select", then.type, [then, otherwise, condition]);
  }

  load(type: Type, access: Access, index: Node): Node {
    return this.node("load", type, [index], { access });
  }

  store(access: Access, index: Node, value: Node): void {
    this.node("store", "none", [index, value], { access });
  }

  guard(condition: Node, retreat: Retreat): void {
    this.node("guard", "none", [condition], { retreat });
  }

  call(callee: Func, ...args: Node[]): Node[] {
    const params = callee.results.map(param);
    this.node("call", "none", args, { callee, params });
    return params;
  }

  br(target: Node, ...args: Node[]): void {
    this.node("br", "none", args, { target });
  }

  /** Runs `fill` with another body as the one that is added to. */
  within<Result>(body: Node[], fill: () => Result): Result {
    const outer = this.body;
    this.body = body;
    try {
      return fill();
    } finally {
      this.body = outer;
    }
  }

  when(condition: Node, fill: () => void): void {
    this.within(this.node("if", "none", [condition], { body: [] }).body as Node[], fill);
  }

  /** Its body must end in a `br` unless it has no results. */
  block(types: readonly Type[], fill: (label: Node) => void): Node[] {
    const [body, params]: Node[][] = [[], types.map(param)];
    const label = this.node("block", "none", [], { body, params });
    this.within(body, () => fill(label));
    return params;
  }

  /** Its body must end in a `br`. */
  loop(initial: Node[], fill: (label: Node, params: Node[]) => void): void {
    const [body, params]: Node[][] = [[], initial.map(({ type }) => param(type))];
    const label = this.node("loop", "none", initial, { body, params });
    this.within(body, () => fill(label, params));
  }

  /** Counts an `i32` from `from` up to `to`. */
  count(from: Node, to: Node, step: number, fill: (index: Node) => void): void {
    this.block([], (exit) =>
      this.loop([from], (again, [index]) => {
        this.when(this.op("i32.ge_s", index, to), () => this.br(exit));
        fill(index);
        this.br(again, this.op("i32.add", index, i32(step)));
      }),
    );
  }
}

export function buildFunc(
  name: string,
  paramTypes: readonly Type[],
  results: readonly Type[],
  fill: (builder: Builder, params: Node[]) => void,
): Func {
  const builder = new Builder();
  const params = paramTypes.map(param);
  fill(builder, params);
  return { name, params, results, body: builder.body };
}
