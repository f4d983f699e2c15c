import { afterEach, expect, it, vi } from "vitest";
import { ROOT } from "../../support/cli.ts";

const ABI = "../../../src/ecs/memory/abi.ts";
const CORE = 'export * from "retick/assembly/core"; export { NONE } from "retick/assembly/index";';

afterEach(() => vi.doUnmock(ABI));

it.each([
  [
    "two words of a record change places",
    ({ RECORDS }) => ({ RECORDS: { ...RECORDS, Kind: { ...RECORDS.Kind, begin: 1, end: 0 } } }),
    /Kind in assembly\/ has begin 0, end 1, .* has begin 1, end 0/,
  ],
  [
    "a record gains a word",
    ({ RECORDS }) => ({ RECORDS: { ...RECORDS, Table: { ...RECORDS.Table, spare: 99 } } }),
    /Table in assembly.* spare 99/,
  ],
  ["a failure is added", ({ FAILURE }) => ({ FAILURE: { ...FAILURE, novel: 99 } }), /Failure in assembly.* novel/],
  ["a constant changes", () => ({ SLOT_BITS: 20 }), /SLOT_BITS in assembly\/ has 24/],
])("the build stops if %s on one side only", async (_, change, message) => {
  vi.resetModules();
  vi.doMock(ABI, async (original) => ({ ...(await original()), ...change(await original()) }));
  const { compile } = await import("../../../src/compiler/kernels/compile.ts");
  await expect(compile(CORE, ROOT)).rejects.toThrow(message);
});
