import type { FileVerification } from "../../node/files/recordings.ts";
import { describeEvidence } from "./divergence.ts";
import { count, firstOf, toJson } from "./output.ts";
import { describeRngTrace } from "./rng.ts";

const SHOWN_SPANS = 10;

function describeProof({ proved, provedFromTick, ticks }: FileVerification): string[] {
  // With --result-only no checkpoint was compared.
  const spans = proved.length > 0 || provedFromTick === null ? proved : [{ from: provedFromTick, to: ticks }];
  const lines = spans.map(
    ({ from, to }) =>
      `  Ticks ${count(from)} to ${count(to)} follow from ${from === 0 ? "the seed" : "a keyframe, taken on trust"}.`,
  );
  return firstOf(lines, SHOWN_SPANS, "  ");
}

function describeResults(recorded: unknown, replayed: unknown): string[] {
  if ((recorded ?? replayed) === null) return [];
  const [before, now] = [recorded, replayed].map((result) => (result === null ? "none" : toJson(result)));
  return [
    before === now ? `  The result is still ${now}.` : `  The result was recorded as ${before}, and is now ${now}.`,
  ];
}

function describeVerdict(verdict: FileVerification): string[] {
  const { file, status, reason, ticks, stateHash, result, divergence, provedFromTick, results, explain } = verdict;
  const outcome = `${count(ticks)} ticks, state ${stateHash}${result === null ? "" : `, result ${toJson(result)}`}`;
  if (status === "ok") return [`ok  ${file}: ${outcome}`, ...(provedFromTick === 0 ? [] : describeProof(verdict))];
  return [
    `${status}  ${file}: ${reason}`,
    ...(status === "incomplete" ? [`  It plays to ${outcome}.`, ...describeProof(verdict)] : []),
    ...(divergence ? describeEvidence(divergence, ["recorded", "replayed"]) : []),
    ...(results ? describeResults(results.recorded, results.replayed) : []),
    ...(explain ? [`  With OLD the build that recorded it, this names the system: ${explain}`] : []),
  ];
}

export function describeVerification(verdict: FileVerification): string[] {
  return [...describeVerdict(verdict), ...describeRngTrace(verdict)];
}
