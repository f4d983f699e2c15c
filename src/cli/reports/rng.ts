import type { Verification } from "../../replay/verify/verify.ts";
import { indent } from "./divergence.ts";
import { count, table } from "./output.ts";

/** Draws by phase, and by system where a phase has several. */
export function describeRngTrace({ rngTrace, divergence }: Verification): string[] {
  if (!rngTrace) return [];
  if (rngTrace.length === 0) return [indent("Nothing was drawn.")];
  const good = divergence?.lastGoodTick;
  const since = typeof good === "number" ? [`after tick ${count(good)}`] : [];
  const rowOf = (names: string[], uses: typeof rngTrace): string[] => [
    ...names,
    count(uses.reduce((sum, { draws }) => sum + draws, 0)),
    ...since.map(() => count(uses.reduce((sum, { drawsSinceGood }) => sum + drawsSinceGood, 0))),
  ];
  const rows = [...new Set(rngTrace.map(({ phase }) => phase))].flatMap((phase) => {
    const uses = rngTrace.filter((use) => use.phase === phase);
    const each = uses.map((use) => rowOf([phase, use.system, use.stream], [use]));
    return uses.length > 1 ? [...each, rowOf([phase, "(all)", ""], uses)] : each;
  });
  return table([["phase", "system", "stream", "replayed draws", ...since], ...rows], [3, 4]).map(indent);
}
