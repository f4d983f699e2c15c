// What a piece of code mentions, by its syntax alone.

import { parse, type AnyNode, type Options } from "acorn";
import { fullAncestor, simple } from "acorn-walk";

export interface Mentions {
  /** Each name that it does not declare, with the members read from it: `["Math", "sin"]`. */
  readonly chains: readonly (readonly string[])[];
  readonly hasPower: boolean;
}

const LENIENT: Options = {
  ecmaVersion: "latest",
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowSuperOutsideMethod: true,
  allowImportExportEverywhere: true,
  checkPrivateFields: false,
};

function parseAny(...readings: string[]): AnyNode | undefined {
  for (const text of readings) {
    try {
      return parse(text, LENIENT);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** A function's text is an expression, or a method. Undefined for native code. */
export const parseFunction = (text: string): AnyNode | undefined =>
  parseAny(`(${text})`, `({${text}})`, `(class {${text}})`);

export const parseScript = (text: string): AnyNode | undefined => parseAny(text);

/** Powers of bigints, and whole constants such as `2 ** 32`, are the same everywhere. */
function isExactPower(base: AnyNode, exponent: AnyNode): boolean {
  const literal = (node: AnyNode): unknown => (node.type === "Literal" ? node.value : undefined);
  const [first, second] = [literal(base), literal(exponent.type === "UnaryExpression" ? exponent.argument : exponent)];
  const isCast = (node: AnyNode): boolean =>
    node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "BigInt";
  if (typeof first === "bigint" || typeof second === "bigint" || isCast(base) || isCast(exponent)) return true;
  if (!Number.isInteger(first) || !Number.isInteger(second)) return false;
  return first === 2 || (exponent.type === "Literal" && Number.isSafeInteger((first as number) ** (second as number)));
}

function declaredIn(node: AnyNode): Set<string> {
  const names = new Set<string>();
  const declare = (pattern: AnyNode | null | undefined): void => {
    if (pattern?.type === "Identifier") names.add(pattern.name);
    else if (pattern?.type === "ObjectPattern")
      for (const part of pattern.properties) declare(part.type === "Property" ? part.value : part);
    else if (pattern?.type === "ArrayPattern") pattern.elements.forEach(declare);
    else if (pattern?.type === "AssignmentPattern") declare(pattern.left);
    else if (pattern?.type === "RestElement") declare(pattern.argument);
  };
  simple(node, {
    VariableDeclarator: ({ id }) => declare(id),
    Function: ({ id, params }) => [id, ...params].forEach(declare),
  });
  return names;
}

/** `ancestors` ends with the name itself. */
function membersRead(ancestors: readonly AnyNode[]): string[][] {
  const members: string[] = [];
  for (let at = ancestors.length - 2; at >= 0; at--) {
    const [parent, child] = [ancestors[at], ancestors[at + 1]];
    if (parent.type === "VariableDeclarator" && parent.id.type === "ObjectPattern") {
      const keys = parent.id.properties.map((part) =>
        part.type === "Property" && !part.computed && part.key.type === "Identifier" ? [part.key.name] : [],
      );
      return keys.map((key) => [...members, ...key]);
    }
    if (parent.type !== "MemberExpression" || parent.object !== child) break;
    const { property, computed } = parent;
    if (property.type === "Literal") members.push(String(property.value));
    else if (!computed && property.type === "Identifier") members.push(property.name);
    else break;
  }
  return [members];
}

export function mentionsIn(node: AnyNode): Mentions {
  const declared = declaredIn(node);
  const chains: string[][] = [];
  let hasPower = false;
  fullAncestor(node, (inner, _state, ancestors) => {
    if (inner.type === "Identifier" && !declared.has(inner.name)) {
      chains.push(...membersRead(ancestors).map((members) => [inner.name, ...members]));
    }
    const isOperation = inner.type === "BinaryExpression" || inner.type === "AssignmentExpression";
    if (isOperation && inner.operator.startsWith("**") && !isExactPower(inner.left, inner.right)) hasPower = true;
  });
  return { chains, hasPower };
}

/** The code, in the blocks around a position, that gives a variable its value: its declaration, and loops that fill it. */
export function sourcesOf(script: AnyNode, position: number, name: string): AnyNode[] {
  const holds = ({ start, end }: AnyNode): boolean => start <= position && position < end;
  const statements: AnyNode[] = [];
  const gather = (block: AnyNode & { body: AnyNode[] }): void => void (holds(block) && statements.push(...block.body));
  simple(script, { Program: gather, BlockStatement: gather });
  return statements.flatMap((outer): AnyNode[] => {
    const statement = outer.type === "ExportNamedDeclaration" ? outer.declaration : outer;
    if (!statement || holds(statement)) return [];
    if (statement.type === "VariableDeclaration") {
      return statement.declarations.flatMap(
        ({ id, init }) => (id.type === "Identifier" && id.name === name && init) || [],
      );
    }
    const isLoop = /^(For|While)/.test(statement.type);
    return isLoop && mentionsIn(statement).chains.some(([root]) => root === name) ? [statement] : [];
  });
}
