import {
  compareMath,
  type MathComparison,
  type MathParity,
  type MathParityOptions,
} from "../../diagnose/math-parity.ts";

const grouped = (count: number): string => count.toLocaleString("en-US");

function line(name: string, form: string, ...numbers: string[]): string {
  return name.padEnd(17) + form.padEnd(6) + numbers.map((cell) => cell.padStart(15)).join("");
}

function difference({ name, form, firstDifference: first }: MathComparison): string[] {
  if (!first) return [];
  const call = `${name}(${first.arguments.map((bits) => `0x${bits}`).join(", ")})`;
  return [`${call} is ${first.ts} in TypeScript and ${first.wasm} in WebAssembly (${form}).`];
}

function table({ status, functions }: MathParity): string {
  const total = (key: "compared" | "differing"): string => grouped(functions.reduce((sum, row) => sum + row[key], 0));
  return [
    line("function", "form", "compared", "differing", "worst ULP"),
    ...functions.map((row) => line(row.name, row.form, ...[row.compared, row.differing, row.worstUlp].map(grouped))),
    "",
    ...functions.flatMap(difference),
    `${status}: ${total("differing")} of ${total("compared")} results differ between TypeScript and WebAssembly.`,
  ].join("\n");
}

function progressByPercent(): MathParityOptions["onProgress"] {
  let shown = -1;
  return ({ name, done, total }) => {
    const percent = Math.floor((100 * done) / total);
    if (percent > shown) process.stderr.write(`${String(percent).padStart(3)}% ${name}\n`);
    shown = percent;
  };
}

/** `retick parity --math`. Returns the exit status. */
export async function runMathParity(options: { exhaustive?: boolean; json?: boolean }): Promise<number> {
  const { exhaustive, json } = options;
  const parity = await compareMath({ exhaustive, onProgress: exhaustive ? progressByPercent() : undefined });
  process.stdout.write(`${json ? JSON.stringify(parity, null, 2) : table(parity)}\n`);
  return parity.status === "ok" ? 0 : 1;
}
