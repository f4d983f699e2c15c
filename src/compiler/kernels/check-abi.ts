// Holds the classes of assembly/ to the records of ecs/memory/abi.ts, as the compiler really laid them out.

import { Class, Enum, Global, PropertyPrototype, type Program } from "assemblyscript";
import { ENGINE_RECORDS, FAILURE, NONE, RECORDS, SLOT_BITS } from "../../ecs/memory/abi.ts";
import { RetickError } from "../../errors.ts";
import { STREAM_WORDS } from "../../math/rng/index.ts";

const CONSTANTS: Readonly<Record<string, number>> = { NONE, SLOT_BITS };
const STREAMS = ["Crt", "Xorshift32", "Pcg64"];

const isEngines = ({ internalName }: { internalName: string }): boolean => internalName.includes("retick/assembly/");
const listOf = (words: Iterable<readonly [string, number]>): string =>
  Array.from(words, ([name, word]) => `${name} ${word}`).join(", ");

function fieldsOf({ members }: Class): [string, number][] {
  return [...(members?.values() ?? [])].flatMap((member) => {
    const field = member instanceof PropertyPrototype ? member.instance : null;
    return field?.isField ? [[member.name.replace("$", ""), field.memoryOffset / 4]] : [];
  });
}

function* comparisons(program: Program): Generator<[what: string, found: string, wanted: string]> {
  const records = { ...RECORDS, ...ENGINE_RECORDS };
  for (const instance of program.instancesByName.values()) {
    if (!(instance instanceof Class) || !isEngines(instance)) continue;
    const { name } = instance.prototype;
    if (STREAMS.includes(name)) yield [name, `${instance.nextMemoryOffset / 4} words`, `${STREAM_WORDS} words`];
    if (!Object.hasOwn(records, name)) continue;
    const words = Object.entries(records[name]).filter(([word]) => !word.endsWith("High"));
    yield [name, listOf(fieldsOf(instance)), listOf(words)];
  }
  for (const element of program.elementsByName.values()) {
    if (!isEngines(element)) continue;
    if (element instanceof Enum && element.name === "Failure") {
      const names = [...(element.members?.keys() ?? [])].map((name) => name[0].toLowerCase() + name.slice(1));
      yield ["Failure", names.join(", "), Object.keys(FAILURE).join(", ")];
    } else if (element instanceof Global && Object.hasOwn(CONSTANTS, element.name)) {
      yield [element.name, element.initializerNode?.range.toString() ?? "", String(CONSTANTS[element.name])];
    }
  }
}

export function checkAbi(program: Program): void {
  for (const [what, found, wanted] of comparisons(program)) {
    if (found === wanted) continue;
    throw new RetickError("build", `${what} in assembly/ has ${found}, where ecs/memory/abi.ts has ${wanted}.`);
  }
}
