import { parse, type Identifier, type Literal } from "acorn";

/** As long as "export default", when declared, so that no column of a source map moves. */
const NAME = "$retick";

const nameOf = (node: Identifier | Literal): unknown => (node.type === "Identifier" ? node.name : node.value);

/** Gives a module's JavaScript with a name in scope for its default export, or nothing if it has none. */
export function nameDefaultExport(code: string): { code: string; name: string } | undefined {
  for (const node of parse(code, { ecmaVersion: "latest", sourceType: "module" }).body) {
    if (node.type === "ExportDefaultDeclaration") {
      const declared = code.slice(node.start).replace(/^export\s+default/, `const ${NAME}=`);
      return { code: `${code.slice(0, node.start)}${declared}\n;export default ${NAME};`, name: NAME };
    }
    if (node.type !== "ExportNamedDeclaration") continue;
    const local = node.specifiers.find(({ exported }) => nameOf(exported) === "default")?.local;
    if (!local) continue;
    const name = code.slice(local.start, local.end);
    return node.source
      ? { code: `${code}\n;import { ${name} as ${NAME} } from ${node.source.raw};`, name: NAME }
      : { code, name };
  }
  return undefined;
}
