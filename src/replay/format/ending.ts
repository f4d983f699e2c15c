import type { Builder, Offset } from "flatbuffers";
import type { EncodedAction } from "../../sim/actions.ts";
import { parseJson, toJson } from "./json.ts";
import type { Chunk } from "./chunks.ts";
import { Ending as EndingTable } from "./generated/retick/ending.ts";
import { Failure as FailureTable } from "./generated/retick/failure.ts";
import { checkOrder, readAction, writeAction } from "./segment.ts";
import { buildTable, ensure, NO_BYTES, readChunk, readList, writeBytes, writeList, writeText } from "./tables.ts";
import { asName, cutShort } from "./text.ts";

const CAUSES = ["finished", "limit", "failure", "repaired"] as const;
/** Why a recording stops where it does. */
export type EndCause = (typeof CAUSES)[number];

/** A throw that ended a recording. */
export interface Failure {
  readonly tick: number;
  /** Null if no system threw, as when a NaN is found in the state. */
  readonly system: string | null;
  readonly message: string;
}

export interface Ending {
  readonly cause: EndCause;
  readonly done: boolean;
  /** As JSON gives it back. Undefined after a failure. */
  readonly result?: unknown;
  /** With the input and actions of a tick that did not finish. */
  readonly failure?: Failure & { readonly frame: Uint8Array; readonly actions: readonly EncodedAction[] };
}

function writeFailure(builder: Builder, failure: NonNullable<Ending["failure"]>): Offset {
  return FailureTable.createFailure(
    builder,
    failure.tick,
    writeText(builder, failure.system ?? ""),
    writeText(builder, cutShort(failure.message)),
    writeBytes(builder, failure.frame),
    writeList(builder, failure.actions, writeAction),
  );
}

export function encodeEnding({ cause, done, result, failure }: Ending): Uint8Array {
  return buildTable((builder) => {
    const failureTable = failure ? writeFailure(builder, failure) : 0;
    const resultText = failure ? 0 : writeText(builder, toJson(result));
    EndingTable.startEnding(builder);
    EndingTable.addResult(builder, resultText);
    EndingTable.addFailure(builder, failureTable);
    EndingTable.addCause(builder, CAUSES.indexOf(cause));
    EndingTable.addDone(builder, done);
    return EndingTable.endEnding(builder);
  });
}

export function decodeEnding(chunk: Chunk): Ending {
  return readChunk(chunk, (buffer) => {
    const table = EndingTable.getRootAsEnding(buffer);
    const [cause, done, failed] = [CAUSES[table.cause()], table.done(), table.failure()];
    ensure(cause && (cause === "failure") === (failed !== null), "it gives no cause");
    if (!failed) return { cause, done, result: parseJson(table.result() ?? "", "its result") };
    const failure = {
      tick: failed.tick(),
      system: asName(failed.system()) || null,
      message: cutShort(failed.message() ?? ""),
      frame: failed.frameArray() ?? NO_BYTES,
      actions: readList(failed.actionsLength(), failed.actions.bind(failed), readAction),
    };
    failure.actions.forEach((action, at) => checkOrder(failure.actions[at - 1], action));
    ensure(failure.tick === chunk.tick || failure.tick === chunk.tick + 1, "its failure is at another tick");
    return { cause, done, failure };
  });
}
