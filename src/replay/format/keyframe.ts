import { FIELD_TYPES, SCALAR_TYPES, type FieldType } from "../../ecs/schema/field-types.ts";
import { STATE_PAGE_BYTES } from "../../ecs/state/page-plan.ts";
import type { Page } from "../../ecs/state/page-tree.ts";
import type { PagedState } from "../../ecs/state/pager.ts";
import type { State } from "../../ecs/state/snapshot.ts";
import { areSameLists } from "../../ecs/state/state-diff.ts";
import type { ColumnInfo } from "../../ecs/state/state-plan.ts";
import { joinBytes } from "../record/sink.ts";
import { RetickError } from "../../errors.ts";
import { checkLimit, type Limits } from "./limits.ts";
import type { Chunk } from "./chunks.ts";
import { fromPlanes, toPlanes } from "./compression.ts";
import { Column } from "./generated/retick/column.ts";
import { Keyframe as KeyframeTable } from "./generated/retick/keyframe.ts";
import { Layout } from "./generated/retick/layout.ts";
import {
  buildTable,
  ensure,
  hashToWord,
  NO_BYTES,
  readChunk,
  readList,
  required,
  wordToHash,
  writeList,
  writeText,
} from "./tables.ts";

/** A whole state, with the hashes that its file claims for it. */
export interface Keyframe {
  readonly tick: number;
  readonly stateHash: string;
  readonly commandHash: string;
  readonly state: State;
}

const valueBytes = ({ type }: ColumnInfo): number => (type === "bytes" ? 1 : SCALAR_TYPES[type].bytes);

export function encodeLayout(columns: readonly ColumnInfo[]): Uint8Array {
  return buildTable((builder) => {
    const list = writeList(builder, columns, (_, { kind, name, type, length = -1, values = [] }) => {
      const [kindText, nameText, typeText] = [kind, name, type].map((text) => writeText(builder, text));
      const names = writeList(builder, values, (__, value) => builder.createString(value));
      return Column.createColumn(builder, kindText, nameText, typeText, length, names);
    });
    return Layout.createLayout(builder, list);
  });
}

function readColumn(table: Column): ColumnInfo {
  const [kind, type, length] = [table.kind(), required(table.type(), "type of a column"), table.length()];
  ensure(type === "bytes" || Object.hasOwn(SCALAR_TYPES, type), "a column is of no known type");
  const hasNames = FIELD_TYPES[type as FieldType].reads === "name";
  return {
    ...(kind !== null && { kind }),
    name: required(table.name(), "name of a column"),
    type: type as ColumnInfo["type"],
    ...(length >= 0 && { length }),
    ...(hasNames && { values: readList(table.valuesLength(), (index) => table.values(index), String) }),
  };
}

/** The files of a batch mostly have one layout, and reading it takes as long as a hundred small ticks. */
let lastLayout: { readonly stored: Uint8Array; readonly size: number; readonly columns: ColumnInfo[] } | undefined;

export function decodeLayout(chunk: Chunk): readonly ColumnInfo[] {
  const { stored, size } = chunk;
  if (lastLayout?.size === size && areSameLists(lastLayout.stored, stored)) return lastLayout.columns;
  const columns = readChunk(chunk, (buffer) => {
    const table = Layout.getRootAsLayout(buffer);
    return readList(table.columnsLength(), table.columns.bind(table), readColumn);
  });
  lastLayout = { stored: new Uint8Array(stored), size, columns };
  return columns;
}

function regroup({ columns, sizes, bytes }: State, move: typeof toPlanes): Uint8Array {
  const moved = new Uint8Array(bytes.length);
  let at = 0;
  columns.forEach((column, index) => {
    const end = at + sizes[index];
    move(bytes.subarray(at, end), valueBytes(column), moved.subarray(at, end));
    at = end;
  });
  return moved;
}

function writeKeyframe({ stateHash, commandHash, state }: Keyframe, bytes: Uint8Array, pieces?: number[]): Uint8Array {
  const expectedBytes = bytes.length + 4 * (state.sizes.length + (pieces?.length ?? 0)) + 128;
  return buildTable((builder) => {
    const sizes = KeyframeTable.createSizesVector(builder, [...state.sizes]);
    const columns = builder.createByteVector(bytes);
    const listed = pieces ? KeyframeTable.createPiecesVector(builder, pieces) : 0;
    const hashes = [hashToWord(stateHash), hashToWord(commandHash)] as const;
    return KeyframeTable.createKeyframe(builder, ...hashes, sizes, columns, pieces !== undefined, listed);
  }, expectedBytes);
}

export const encodeKeyframe = (keyframe: Keyframe): Uint8Array =>
  writeKeyframe(keyframe, regroup(keyframe.state, toPlanes));

/** Holds only the pages that differ from an earlier state, and all of custom state. */
export function encodePatch(keyframe: Keyframe & { state: PagedState }, before: PagedState): Uint8Array {
  const { plan, custom, columns } = keyframe.state;
  const [pieces, parts]: [number[], Uint8Array[]] = [[], []];
  const add = (column: number, page: number, bytes: Uint8Array): void => {
    pieces.push(column, page, bytes.length);
    parts.push(bytes);
  };
  keyframe.state.eachUnshared(before, (own, other) => {
    const { span, page } = (own ?? other) as Page;
    add(plan.spans[span].column, page, own?.bytes ?? NO_BYTES);
  });
  custom.forEach((bytes, index) => {
    for (let page = 0; page * STATE_PAGE_BYTES < bytes.length; page++)
      add(
        columns.length - custom.length + index,
        page,
        bytes.subarray(page * STATE_PAGE_BYTES, (page + 1) * STATE_PAGE_BYTES),
      );
  });
  return writeKeyframe(keyframe, joinBytes(parts), pieces);
}

function checkSizes({ columns, sizes, bytes }: State, pieces: readonly number[] | undefined, limits: Limits): void {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const stored = pieces?.reduce((sum, number, at) => sum + (at % 3 === 2 ? number : 0), 0) ?? total;
  ensure(sizes.length === columns.length && stored === bytes.length, "its columns do not add up");
  checkLimit(limits, "chunkBytes", total);
  const isPiece = (number: number, at: number): boolean =>
    number < [sizes.length, Infinity, STATE_PAGE_BYTES + 1][at % 3];
  ensure(!pieces || (pieces.length % 3 === 0 && pieces.every(isPiece)), "a piece is misshapen");
  const slots = new Map<string | undefined, number>([[undefined, 1]]);
  let entities = 0;
  columns.forEach((column, index) => {
    const { kind, name, type, length = 1 } = column;
    if (!slots.has(kind)) {
      ensure(name === "stamp" && type === "u32" && sizes[index] % 4 === 0, "a kind has no stamps");
      slots.set(kind, sizes[index] / 4);
      checkLimit(limits, "entities", (entities += sizes[index] / 4));
    }
    const isCustom = type === "bytes" && kind === undefined;
    ensure(isCustom || sizes[index] === (slots.get(kind) ?? 0) * length * valueBytes(column), "a column is misshapen");
  });
}

/** With `pieces` it is a patch, and its state's bytes are only those pieces. */
export interface StoredKeyframe extends Keyframe {
  readonly pieces: readonly number[] | undefined;
}

export function readKeyframe(chunk: Chunk, columns: readonly ColumnInfo[], limits: Limits): StoredKeyframe {
  return readChunk(chunk, (buffer) => {
    const table = KeyframeTable.getRootAsKeyframe(buffer);
    const sizes = readList(table.sizesLength(), table.sizes.bind(table), Number);
    const pieces = table.isPatch() ? readList(table.piecesLength(), table.pieces.bind(table), Number) : undefined;
    const stored = { columns, sizes, bytes: required(table.columnsArray(), "columns") };
    checkSizes(stored, pieces, limits);
    return {
      tick: chunk.tick,
      stateHash: wordToHash(table.stateHash()),
      commandHash: wordToHash(table.commandHash()),
      state: pieces ? stored : { columns, sizes, bytes: regroup(stored, fromPlanes) },
      pieces,
    };
  });
}

/** For one that stands alone, as a save's does. */
export function decodeKeyframe(chunk: Chunk, columns: readonly ColumnInfo[], limits: Limits): Keyframe {
  const { pieces, ...keyframe } = readKeyframe(chunk, columns, limits);
  if (pieces)
    throw new RetickError("corrupt", `The keyframe at byte ${chunk.offset} is a patch, and has nothing to patch.`);
  return keyframe;
}
