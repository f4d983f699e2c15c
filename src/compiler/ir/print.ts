import { Linked, type Func, type Node } from "./node.ts";

/** A function as text, for `retick build --emit` and for tests. */
export function printFunc({ name, params, body = [] }: Func): string {
  const names = new Map<Node, string>();
  const nameOf = (node: Node): string => {
    if (node.op === "const") return Object.is(node.value, -0) ? "-0" : String(node.value);
    if (node.value instanceof Linked) return `<${node.value.path.join(".")}>`;
    if (!names.has(node)) names.set(node, `${node.type === "none" ? "L" : "v"}${names.size}`);
    return names.get(node) as string;
  };
  const declared = (nodes: readonly Node[] = []): string =>
    nodes.map((node) => `${nameOf(node)}: ${node.type}`).join(", ");
  const lines = [`function ${name}(${declared(params)})`];

  function describe(node: Node): string {
    const { op, access, target, callee, retreat, value } = node;
    const args = node.args.map(nameOf);
    if (op === "block" || op === "loop") {
      const initial = args.length > 0 ? ` from ${args.join(", ")}` : "";
      return `${op} ${nameOf(node)}(${declared(node.params)})${initial}`;
    }
    if (access) args[0] = `${access.region.name}[${args[0] ?? ""}]${access.offset ? `+${access.offset}` : ""}`;
    const subject = target ? nameOf(target) : (callee?.name ?? (typeof value === "object" ? "" : value));
    const results = declared(node.type === "none" ? node.params : [node]);
    const words = [results && `${results} =`, op, subject, args.join(", "), retreat && `(${retreat.why})`];
    return words.filter((word) => word !== undefined && word !== "").join(" ");
  }

  let line = 0;
  function print(nodes: readonly Node[], indent: string): void {
    for (const node of nodes) {
      const place = node.place?.();
      const note = place && place.line !== line ? `  // ${place.file.split("/").at(-1)}:${place.line}` : "";
      line = place?.line ?? line;
      lines.push(indent + describe(node) + note);
      if (node.body) print(node.body, `${indent}  `);
    }
  }

  print(body, "  ");
  return `${lines.join("\n")}\n`;
}
