// The records that TypeScript lays out and the classes of assembly/ecs and assembly/spatial read, as word offsets.
// The build holds each class to its list (compiler/kernels/check-abi.ts). A 64-bit field's second word ends in "High".

/** Part of every layout's fingerprint: raise it when the core's exports change, or what a record's word means. */
export const ABI_VERSION = 3;

function offsets<const Name extends string>(...names: Name[]): Readonly<Record<Name, number>> {
  return Object.fromEntries(names.map((name, index) => [name, index])) as Record<Name, number>;
}

// prettier-ignore
export const HEADER = offsets(
  "tick", "done", "time", "timeHigh", "commandHash", "commandHashHigh", "stateHash", "stateHashHigh", "dt", "baseDt",
  "players", "unsettled", "stamps", "kinds", "kindCount", "hashed", "hashedCount", "digests", "scratchEpoch", "lastDt",
);

// prettier-ignore
export const KIND = offsets(
  "begin", "end", "capacity", "count", "spawned", "changes", "index", "header", "stamps", "occupied", "visible",
  "freeWord", "bornFrom", "bornTo", "dying", "dyingCount", "extents", "extentCount",
);

export const TABLE = offsets("count", "capacity", "index", "extents", "extentCount", "lent");

export const COMPONENT = offsets("present", "changes", "extents", "extentCount");

export const CONTEXT = offsets("header", "workspace", "tables", "eventCount", "tableCount");

// prettier-ignore
export const GRID = offsets(
  "count", "columns", "rows", "left", "top", "columnsPerUnit", "rowsPerUnit", "starts", "ids", "x", "y", "kind",
  "sourceX", "sourceY", "keys", "bandShift", "bandCount", "bandSizes", "banded", "builtIn",
);

export const EXTENT = offsets("data", "rowBytes", "initial", "initialHigh", "floatBytes", "kind");

export const REF_COLUMN = offsets("words", "header");

export const ARRAY_COLUMN = offsets("values", "length");

export const ASSET = offsets("bytes", "length");

/** Each record, by the name of the class that reads it. */
// prettier-ignore
export const RECORDS: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  Header: HEADER, Kind: KIND, Table: TABLE, Component: COMPONENT, Context: CONTEXT, Grid: GRID, Extent: EXTENT,
  RefColumn: REF_COLUMN, ArrayColumn: ARRAY_COLUMN, Asset: ASSET,
};

// prettier-ignore
export const SHELF = offsets(
  "context", "singles", "singleBytes", "inputs", "frames", "frameBytes", "places", "done", "largestRoom", "top", "end",
);

export const SPAN = offsets(
  "data",
  "end",
  "rowBytes",
  "kind",
  "floatBytes",
  "column",
  "role",
  "firstPage",
  "usedPages",
);

// prettier-ignore
export const PAGER = offsets(
  "sum", "sumHigh", "context", "spans", "spanCount", "lastSpan", "terms", "lengths", "flags", "written", "writtenCount",
  "changed", "changedCount", "isAllWritten", "nanPages",
);

export const RINGS = offsets("ends", "next", "previous", "first", "kinds");

export const LINKS = offsets("kind", "sources", "targets", "linked", "cascades");

// prettier-ignore
export const WATCH = offsets(
  "header", "pager", "holding", "present", "had", "extents", "copies", "extentCount", "gone", "goneIds", "flags", "ids",
  "count", "goneBits",
);

export const UPKEEP = offsets("header", "pager", "relations", "relationCount", "watches", "watchCount", "released");

/** Records that no kernel reads. They are no part of a layout's fingerprint, so kernels built before them still load. */
// prettier-ignore
export const ENGINE_RECORDS: typeof RECORDS = {
  Shelf: SHELF, Span: SPAN, Pager: PAGER, Rings: RINGS, Links: LINKS, Watch: WATCH, Upkeep: UPKEEP,
};

/** What follows `CONTEXT` in a thread's record, before a word for each component and then for each resource. */
export const WORLD_GROUPS = offsets("kinds", "settings", "inputs", "assets", "rng", "grids", "scratch");

/** A record's words in order. Members left out are zero. */
export function wordsOf<Name extends string>(
  record: Readonly<Record<Name, number>>,
  values: Partial<Record<Name, number>>,
): number[] {
  return (Object.keys(record) as Name[]).map((name) => values[name] ?? 0);
}

export const KIND_BYTES = Object.keys(KIND).length * 4;
/** Each thread's space for a kernel's temporaries. */
export const WORKSPACE_BYTES = 65536;
/** A reference's first word is its kind's index above these bits, and its slot in them. */
export const SLOT_BITS = 24;
export const SLOT_MASK = (1 << SLOT_BITS) - 1;
/** The id that stands for no entity. */
export const NONE = -1;

/** What the core passes to `fail`. */
export const FAILURE = offsets("kindFull", "tableFull", "nanInState", "nanInCommand", "cannotChange");
