import { hexToBytes } from "@noble/hashes/utils.js";
import { messageOf, RetickError, show } from "../errors.ts";
import { ensure } from "../replay/format/tables.ts";
import { isObject, parseJson, type JsonObject } from "../replay/format/json.ts";
import { REPORT_KIND, REPORT_VERSION, type DesyncReport } from "../net/desync-report.ts";

const isCount = (value: unknown): value is number => typeof value === "number" && value >>> 0 === value;
const areTexts = (...values: unknown[]): boolean => values.every((value) => typeof value === "string");
const isListOf = (list: unknown, passes: (item: JsonObject) => boolean): list is JsonObject[] =>
  Array.isArray(list) && list.every((item) => isObject(item) && passes(item));

function checkForm(report: JsonObject): void {
  const { player, tick, lastAgreedTick, hashes, lastAgreed, firstDisagreeing, frames, actions } = report;
  ensure(isCount(player) && isCount(tick), "its player and tick must be whole numbers");
  ensure(areTexts(report.build, report.backend, report.runtime), "it does not say what it was run on");
  const areHashes = isListOf(hashes, ({ stateHash, commandHash }) => areTexts(stateHash, commandHash));
  ensure(areHashes && player < hashes.length, "its hashes are malformed");
  ensure(isObject(firstDisagreeing) && firstDisagreeing.tick === tick, "it lacks the snapshot of its tick");
  const hasStart =
    tick === 0 || (isCount(lastAgreedTick) && isObject(lastAgreed) && lastAgreed.tick === lastAgreedTick);
  ensure(hasStart, "it lacks the snapshot of the last agreed tick");
  ensure(Array.isArray(frames) && frames.length === tick - Number(lastAgreedTick), "its inputs do not cover its ticks");
  for (const frame of frames) hexToBytes(frame);
  ensure(
    isListOf(actions, (action) => isCount(action.tick) && areTexts(action.type) && isObject(action.payload)),
    "its actions are malformed",
  );
}

export function readDesyncReport(text: string): DesyncReport {
  const report = parseJson(text, "It is no recording, and as a desync report it");
  if (!isObject(report) || report.kind !== REPORT_KIND) {
    throw new RetickError("corrupt", `It is no recording, and no desync report: its "kind" is not "${REPORT_KIND}".`);
  }
  if (report.version !== REPORT_VERSION) {
    const message = `The desync report is of version ${show(report.version)}, and this retick reads ${REPORT_VERSION}.`;
    throw new RetickError("incompatible", `${message} Use the version that wrote it.`);
  }
  try {
    checkForm(report);
  } catch (cause) {
    throw new RetickError("corrupt", `The desync report is damaged: ${messageOf(cause)}.`, { cause });
  }
  return report as unknown as DesyncReport;
}
