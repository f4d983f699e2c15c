import type { Identity } from "../../replay/format/identity.ts";
import type { Summary } from "../../replay/format/summary.ts";
import { asName, cutShort } from "../../replay/format/text.ts";
import type { SaveSummary } from "../../saves/summary.ts";
import { count, firstOf, table, toJson } from "./output.ts";

type Row = readonly [name: string, text: string | null | undefined];

const SHOWN_ITEMS = 100;

const ENDINGS = {
  finished: "it was finished",
  limit: "it reached its size limit",
  failure: "the simulation failed",
  repaired: "it was repaired from a file that was cut short or damaged",
};

function clockOf(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;
}

const layOut = (rows: readonly Row[]): string[] =>
  table(rows.flatMap(([name, text]) => (text ? [[name, cutShort(text)]] : [])));

const rowsOf = (name: string, texts: readonly string[]): Row[] =>
  firstOf(texts, SHOWN_ITEMS).map((text) => [name, text]);

function identityRows(identity: Identity, embedded: ReadonlySet<string> = new Set()): Row[] {
  const assets = Object.entries(identity.assets).map(
    ([name, digest]) => `${asName(name)} ${digest}${embedded.has(name) ? " (embedded)" : ""}`,
  );
  return [
    ["simulation", `${identity.simulation}, rules version ${identity.rulesVersion}`],
    ["seed", String(identity.seed)],
    ["players", String(identity.players)],
    ["settings", toJson(identity.settings)],
    ...rowsOf("asset", assets),
  ];
}

export function describeSave(summary: SaveSummary): string[] {
  return layOut([
    ["status", "ok: it is a save, and what follows is its own claim, unchecked"],
    ...identityRows(summary),
    ["tick", count(summary.ticks)],
    ["log", summary.logFromTick === null ? "" : `from tick ${count(summary.logFromTick)}`],
    ["made by", `retick ${summary.engineVersion}`],
    ["state hash", summary.stateHash],
  ]);
}

export function describeRecording(summary: Summary, unplayable: string | undefined): string[] {
  const { status, reason, spans, frames, markers, failure, endCause, embeddedAssets } = summary;
  const sizes = Object.entries(summary.sizes).map(([kind, bytes]) => `${kind} ${count(bytes)}`);
  return layOut([
    [
      "status",
      status === "ok"
        ? "ok: it is whole. What follows is its own claim, which `retick verify` checks"
        : `${status}: ${reason}`,
    ],
    ["cannot play", unplayable],
    ["id", summary.id],
    ["description", summary.description && toJson(summary.description)],
    ["created", summary.createdAt],
    ...identityRows(summary, new Set(embeddedAssets)),
    [
      "ticks",
      `${spans.map(({ from, to }) => `${count(from)} to ${count(to)}`).join(", ")} (${clockOf(frames / summary.tickRate)})`,
    ],
    [
      "holds",
      `keyframes ${count(summary.keyframes)}, checkpoints ${count(summary.checkpoints)}, actions ${count(summary.actions)}`,
    ],
    ["bytes", `${count(summary.bytes)} (${sizes.join(", ")})`],
    [
      "made by",
      `retick ${summary.engineVersion}, format ${summary.formatVersion}, ${summary.backend} backend, ${summary.runtime}`,
    ],
    ["build", summary.build],
    ["ends because", endCause && (summary.done ? "the simulation ended" : ENDINGS[endCause])],
    ["failure", failure?.message],
    ["state hash", summary.stateHash],
    ["result", summary.result === null ? "" : toJson(summary.result)],
    ...rowsOf(
      "marker",
      markers.map(({ tick, name }) => `tick ${count(tick)}: ${toJson(name)}`),
    ),
  ]);
}
