import { GRID } from "../../../ecs/memory/abi.ts";
import { Linked, Region, type Access, type Func, type WholeRange } from "../../ir/node.ts";
import {
  addressOf,
  assume,
  callImport,
  demand,
  eachKnown,
  keepBytes,
  LibraryObject,
  load,
  store,
} from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
import { imported, MOST, number, upTo, wordAt, type KindPlace, type Places } from "./places.ts";

const CELLS: WholeRange = { lo: 0, hi: 2 ** 22 };

function cellAlong(position: number, origin: number, cellsPerUnit: number, count: number): number {
  const scaled = Math.fround(Math.fround(position - origin) * cellsPerUnit);
  return scaled >= count ? assume(count - 1, CELLS) : scaled > 0 ? assume(scaled | 0, CELLS) : 0;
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
    if (this.$bandCount === 1) callImport(this.$sort, this.$address);
    else callImport(this.$sortInBands, this.$index);
  }

  forEachWithin(centerX: number, centerY: number, radius: number, visit: (id: number) => void): void {
    const { starts, ids, x, y, columns } = this;
    const startOf = (row: number, column: number): number =>
      starts.$item((Math.imul(row, columns) + column) | 0) as number;
    const [firstColumn, lastColumn] = [this.columnOf(centerX - radius), this.columnOf(centerX + radius)];
    for (let row = this.rowOf(centerY - radius), lastRow = this.rowOf(centerY + radius); row <= lastRow; row++) {
      for (let rank = startOf(row, firstColumn), end = startOf(row, lastColumn + 1); rank < end; rank++) {
        const dx = (x.$item(rank) as number) - centerX;
        const dy = (y.$item(rank) as number) - centerY;
        if (!(dx * dx + dy * dy <= radius * radius)) continue;
        const id = ids.$item(rank) as number;
        if (load(this.$places.stamps, id) !== 0) visit(id);
      }
    }
  }
}
