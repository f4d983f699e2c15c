import type { FileVerification } from "../../node/files/recordings.ts";
import { describeEvidence } from "./divergence.ts";
import { count, toJson } from "./output.ts";
import { describeRngTrace } from "./rng.ts";

function describeProof({ proved }: FileVerification): string[] {
  return proved.map(
    ({ from, to }) =>
      `  Ticks ${count(from)} to ${count(to)} follow from ${from === 0 ? "the seed" : "a keyframe, taken on trust"}.`,
  );
}

function describeVerdict(verdict: FileVerification): string[] {
  const { file, status, reason, ticks, stateHash, result, divergence, provedFromTick } = verdict;
  const outcome = `${count(ticks)} ticks, state ${stateHash}${result === null ? "" : `, result ${toJson(result)}`}`;
  if (status === "ok") return [`ok  ${file}: ${outcome}`, ...(provedFromTick === 0 ? [] : describeProof(verdict))];
  return [
    `${status}  ${file}: ${reason}`,
    ...(status === "incomplete" ? [`  It plays to ${outcome}.`, ...describeProof(verdict)] : []),
    ...(divergence ? describeEvidence(divergence, ["recorded", "replayed"]) : []),
  ];
}

export function describeVerification(verdict: FileVerification): string[] {
  return [...describeVerdict(verdict), ...describeRngTrace(verdict)];
}
