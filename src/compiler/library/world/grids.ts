import { GRID } from "../../../ecs/memory/abi.ts";
import { Linked, param, Region, type Access, type Func, type WholeRange } from "../../ir/node.ts";
import {
  addressOf,
  allocate,
  assume,
  callImport,
  check,
  demand,
  eachKnown,
  instruction,
  keepBytes,
  LibraryObject,
  load,
  store,
} from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
import { imported, MOST, number, upTo, wordAt, type KindPlace, type Places } from "./places.ts";

const CELLS: WholeRange = { lo: 0, hi: 2 ** 22 };
const HEAP_END = number(new Linked(["spare", "heapEnd"]));
const FOUND: Access = { region: new Region("neighbours", "temporary"), type: "i32", shift: 0, offset: 0 };
/** Counts the rebuilds of all grids. */
const SORTS = wordAt("sorts", ["spare", "sorts"], 0, "i32", "temporary");

function cellAlong(position: number, origin: number, cellsPerUnit: number, count: number): number {
  const scaled = Math.fround(Math.fround(position - origin) * cellsPerUnit);
  return assume(Math.min(Math.max(instruction("i32.trunc_sat_f32_s", scaled), 0), count - 1), CELLS);
}

export class Grid extends LibraryObject {
  readonly columns: number;
  readonly rows: number;
  readonly ids: View;
  readonly x: View;
  readonly y: View;
  readonly $starts: View;
  readonly $places: Places;
  readonly $words: Readonly<Record<"count" | "builtIn" | "left" | "top" | "columnsPerUnit" | "rowsPerUnit", Access>>;
  readonly $address: number;
  readonly $bandCount: number;
  readonly $index: number;
  readonly $idRange: WholeRange;
  readonly $findWithin: Func;
  readonly $sort: Func;
  readonly $sortInBands: Func;

  constructor(places: Places, name: string, index: number) {
    super();
    const kind = places.kinds.find((each) => each.name === places.schema.grids[name].kind) as KindPlace;
    const linked = (member: string, most?: number): Linked => new Linked(["grids", name, member], most);
    const capacity = kind.capacity as Linked | number;
    const ranks = capacity instanceof Linked ? upTo(capacity) : { lo: 0, hi: capacity };
    const view = (member: string, type: "i32" | "f32", length: Linked | number, values?: WholeRange): View =>
      new View(
        elementsOf(
          new Region(`${name}.${member}`, "state", {
            base: linked(member),
            length,
            values,
            isDistinct: member === "ids",
          }),
          type,
          true,
        ),
        0,
        length,
      );
    const word = (member: keyof typeof GRID, type: "i32" | "f32", values?: WholeRange): Access =>
      wordAt(
        `${name}.${member}`,
        ["grids", name, "address"],
        GRID[member],
        type,
        type === "i32" ? "state" : "constant",
        values,
      );
    this.columns = number(linked("columns", CELLS.hi));
    this.rows = number(linked("rows", CELLS.hi));
    this.ids = view("ids", "i32", capacity, kind.idRange);
    this.x = view("x", "f32", capacity);
    this.y = view("y", "f32", capacity);
    this.$starts = view("starts", "i32", new Linked(["cellStarts", name], MOST), ranks);
    this.$places = places;
    this.$words = {
      ...{ count: word("count", "i32", ranks), builtIn: word("builtIn", "i32") },
      ...{ left: word("left", "f32"), top: word("top", "f32") },
      ...{ columnsPerUnit: word("columnsPerUnit", "f32"), rowsPerUnit: word("rowsPerUnit", "f32") },
    };
    this.$address = number(linked("address"));
    this.$bandCount = number(linked("bandCount"));
    this.$index = index;
    const writes = [
      this.$words.count,
      ...[this.ids, this.x, this.y, this.$starts].map(({ $elements }) => $elements),
    ].map(({ region }) => region);
    const params = (["i32", "f64", "f64", "f64", "i32", "i32"] as const).map(param);
    this.$idRange = kind.idRange;
    this.$findWithin = { name: "findWithin", params, results: [], reads: writes, writes: [FOUND.region] };
    this.$sort = imported("sortGrid", 1, writes);
    this.$sortInBands = imported("sortInBands", 1, writes);
  }

  get $isBuilt(): boolean {
    return load(this.$words.builtIn, 0) === load(this.$places.header.scratchEpoch, 0);
  }

  get starts(): View {
    demand(this.$isBuilt);
    return this.$starts;
  }

  get count(): number {
    demand(this.$isBuilt);
    return load(this.$words.count, 0);
  }

  columnOf(x: number): number {
    return cellAlong(x, load(this.$words.left, 0), load(this.$words.columnsPerUnit, 0), this.columns);
  }

  rowOf(y: number): number {
    return cellAlong(y, load(this.$words.top, 0), load(this.$words.rowsPerUnit, 0), this.rows);
  }

  rebuild(): void {
    // The system may have read the grid as it was, and would read it again after an undo.
    if (this.$isBuilt) {
      keepBytes(addressOf(this.$words.count, 0), addressOf(this.$words.count, 4));
      eachKnown([this.ids, this.x, this.y, this.$starts], ({ $elements, length }) =>
        keepBytes(addressOf($elements, 0), addressOf($elements, length)),
      );
    }
    store(this.$words.builtIn, 0, load(this.$places.header.scratchEpoch, 0));
    store(SORTS, 0, (load(SORTS, 0) + 1) | 0);
    if (this.$bandCount === 1) callImport(this.$sort, this.$address);
    else callImport(this.$sortInBands, this.$index);
  }

  forEachWithin(centerX: number, centerY: number, radius: number, visit: (id: number) => void): void {
    demand(this.$isBuilt);
    const sorts = load(SORTS, 0);
    // The list is written where the heap ends, and then claimed.
    const list = allocate(1, 8);
    callImport(this.$findWithin, this.$address, centerX, centerY, radius, list, HEAP_END);
    const count = load(FOUND, list);
    check(count >= 0, "its temporary arrays and objects outgrew the heap");
    allocate(count, 4);
    for (let at = 0; at < count; at++) {
      const id = assume(load(FOUND, (list + 4 + (at << 2)) | 0), this.$idRange);
      if (load(this.$places.stamps, id) !== 0) visit(id);
    }
    check(load(SORTS, 0) === sorts, "a grid was rebuilt during a search");
  }
}
