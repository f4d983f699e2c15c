import * as math from "retick/math";
import { afterEach, expect, test, vi } from "vitest";
import { runMathParity } from "../../src/cli/commands/parity-math.ts";
import { EVERY_FLOAT32 } from "../../src/diagnose/math-parity-inputs.ts";
import { BATCH_SIZE } from "../../src/diagnose/math-parity-probe.ts";
import { compareMath, type MathParity } from "../../src/diagnose/math-parity.ts";
import { probeBytes } from "./both-languages.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.doUnmock("../../src/math/exponential.ts");
});

async function printedBy(run: () => Promise<number>): Promise<{ status: number; text: string }> {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const status = await run();
  return { status, text: write.mock.calls.map(([text]) => text).join("") };
}

test("every function agrees between TypeScript and WebAssembly", async () => {
  const printed = await printedBy(() => runMathParity({ json: true }));
  const { status, functions }: MathParity = JSON.parse(printed.text);
  expect(functions.filter(({ differing, compared }) => differing > 0 || compared < 500_000)).toEqual([]);
  expect([status, printed.status]).toEqual(["ok", 0]);

  const compared = new Set(functions.map(({ name }) => name.replace(/[XY]$/, "")));
  const others = Object.keys(math).filter((name) => !compared.has(name));
  expect(others.sort()).toEqual(["HALF_PI", "PI", "TAU", "createRng", "f32"]);
});

test("a constant that is one bit off in WebAssembly is found, in the functions that use it", async () => {
  const wasm = Buffer.from(probeBytes);
  const coefficient = Buffer.from(Float32Array.of(0.9992876).buffer);
  for (let at = wasm.indexOf(coefficient); at >= 0; at = wasm.indexOf(coefficient)) wasm[at] ^= 1;

  const onProgress = vi.fn();
  const { status, functions } = await compareMath({ wasm, onProgress });
  const wrong = functions.filter(({ differing }) => differing > 0);
  expect(status).toBe("diverged");
  expect(wrong.map(({ name, form }) => `${name} ${form}`)).toEqual([
    "sinApprox scalar",
    "sinApprox simd",
    "cosApprox scalar",
    "cosApprox simd",
  ]);
  for (const { worstUlp } of wrong) expect(worstUlp).toBeGreaterThan(0);
  const [{ done, total }] = onProgress.mock.lastCall ?? [];
  expect(done).toBe(total);
});

test("a TypeScript twin with one wrong zero makes the command fail and name the input", async () => {
  const { exp, log, pow } = math;
  vi.resetModules();
  vi.doMock("../../src/math/exponential.ts", () => ({ exp, pow, log: (x: number) => (x === 1 ? -0 : log(x)) }));
  const withWrongTwin = await import("../../src/cli/commands/parity-math.ts");

  const { status, text } = await printedBy(() => withWrongTwin.runMathParity({}));
  expect(status).toBe(1);
  expect(text).toContain("log(0x3f800000) is -0 in TypeScript and 0 in WebAssembly (scalar).");
});

test("the exhaustive inputs count through every bit pattern", () => {
  const column = new Uint32Array(BATCH_SIZE);
  expect(EVERY_FLOAT32.batches * BATCH_SIZE).toBe(2 ** 32);
  for (const batch of [0, 1, EVERY_FLOAT32.batches / 2, EVERY_FLOAT32.batches - 1]) {
    EVERY_FLOAT32.fill([column], batch);
    expect(column.every((bits, row) => bits === batch * BATCH_SIZE + row)).toBe(true);
  }
});

test("a module that is not the probe is refused", async () => {
  const empty = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  await expect(compareMath({ wasm: empty })).rejects.toMatchObject({
    code: "build",
    message: expect.stringContaining("does not export sin"),
  });
});
