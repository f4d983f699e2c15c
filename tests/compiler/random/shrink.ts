// Makes a failing system smaller for as long as it fails in the same way.

import { parse } from "acorn";
import { ancestor } from "acorn-walk";
import { compare } from "./compare.ts";

const AT_ONCE = 12;
const syntaxOf = (source) => parse(source, { ecmaVersion: "latest", allowReturnOutsideFunction: true });

function isValid(source) {
  try {
    return syntaxOf(source).body.at(-1)?.argument?.type === "ArrowFunctionExpression";
  } catch {
    return false;
  }
}

/** A loop's head and a bound are left whole, so that the system still ends. */
function isInHead(path) {
  return path.some(
    (node, at) => /^(For|While|DoWhile)Statement$/.test(node.type) && path[at + 1] && path[at + 1] !== node.body,
  );
}

const isBound = ({ operator, right }) => operator === "&" && (right.value === 7 || right.value === 3);

function operandsOf(node) {
  const { left, right, argument, test, consequent, alternate, arguments: given = [] } = node;
  return isBound(node) ? [] : [left, right, argument, test, consequent, alternate, ...given].filter(Boolean);
}

/** Each is a stretch of the source and what may stand for it. The largest savings come first. */
function editsOf(source) {
  const edits = [];
  const textOf = ({ start, end }) => source.slice(start, end);
  const offer = (node, path, texts) => {
    if (!isInHead(path)) edits.push(...texts.map((text) => ({ start: node.start, end: node.end, text })));
  };
  ancestor(syntaxOf(source), {
    Statement(node, _, path) {
      const inner = [node.consequent, node.alternate, node.body].filter((part) => part?.type && !node.id);
      if (node.type !== "BlockStatement")
        offer(node, path, [
          /Block|Program/.test(path.findLast((each) => each !== node).type) ? "" : ";",
          ...inner.map(textOf),
        ]);
    },
    Expression(node, _, path) {
      const operands = operandsOf(node).map((each) =>
        /Binary|Logical|Conditional|Unary/.test(each.type) ? `(${textOf(each)})` : textOf(each),
      );
      const { callee, object } = path.at(-2);
      if (node !== callee && node !== object && !node.type.includes("Function")) offer(node, path, ["1", ...operands]);
    },
  });
  const saving = ({ start, end, text }) => end - start - text.length;
  return edits.filter((edit) => saving(edit) > 0).sort((a, b) => saving(b) - saving(a));
}

const applied = (source, { start, end, text }) => source.slice(0, start) + text + source.slice(end);

/** Edits that each keep the failure, and do not overlap, often keep it together. That saves a module for each. */
async function together(program, setting, source, failing) {
  const apart = [];
  for (const { edit } of failing.map(({ system }) => system))
    if (apart.every(({ start, end }) => edit.end <= start || edit.start >= end)) apart.push(edit);
  const smaller = apart.sort((a, b) => b.start - a.start).reduce(applied, source);
  if (apart.length < 2 || !isValid(smaller)) return undefined;
  const [finding] = await compare({ ...program, systems: [{ ...failing[0].system, source: smaller }] }, setting);
  return finding?.sort === failing[0].sort ? finding : undefined;
}

export async function shrink(program, setting, finding) {
  const tried = new Set();
  for (let best = finding; ;) {
    const { source } = best.system;
    // An edit that failed once is likely to fail again.
    const keyOf = ({ start, end, text }) => `${source.slice(start, end)} to ${text}`;
    const edits = editsOf(source).filter((edit) => !tried.has(keyOf(edit)) && isValid(applied(source, edit)));
    if (edits.length === 0) return best;
    const batch = edits.slice(0, AT_ONCE);
    const systems = batch.map((edit, at) => ({
      ...best.system,
      name: `smaller${at}`,
      source: applied(source, edit),
      edit,
    }));
    const failing = (await compare({ ...program, systems }, setting)).filter(({ sort }) => sort === finding.sort);
    for (const edit of batch) if (!failing.some(({ system }) => system.edit === edit)) tried.add(keyOf(edit));
    best = (await together(program, setting, source, failing)) ?? failing[0] ?? best;
  }
}
