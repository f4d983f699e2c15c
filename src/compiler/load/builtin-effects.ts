// What a call of a built-in function, or of one of the world's, does with the objects that it is given.

import { ANY_KEY, FOREIGN, Made, WORLD, type Thing, type Things } from "./heap-graph.ts";
import type { Call, PointsTo } from "./points-to.ts";

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

const CHANGING = names("push pop shift unshift splice sort reverse fill copyWithin set add delete clear");
const GIVING_ITSELF = names("sort reverse fill copyWithin set add subarray");
const GIVING_AN_ELEMENT = names("at find findLast pop shift get");
const GIVING_A_COPY = names("filter slice concat splice flat toSorted toReversed toSpliced with keys values entries");
const ONLY_LOOKING = names(
  "forEach some every findIndex findLastIndex indexOf lastIndexOf includes has join toString hasOwnProperty",
);
const MAPPING = names("map flatMap");
const FOLDING = names("reduce reduceRight");
/** What these methods of a stream do with their first argument, as the method of an array that does the like. */
const SAMPLING = new Map(Object.entries({ shuffle: "sort", shuffled: "slice", choose: "at" }));
const COLLECTIONS = [
  Array.prototype,
  Map.prototype,
  Set.prototype,
  Object.getPrototypeOf(Int8Array.prototype),
  Object.prototype,
];

const membersOf = (...owners: object[]): unknown[] =>
  owners.flatMap((owner) => Reflect.ownKeys(owner).map((key) => Object.getOwnPropertyDescriptor(owner, key)?.value));
const METHODS = new Set(membersOf(...COLLECTIONS));
const HARMLESS = new Set<unknown>([
  ...membersOf(Math, Number, String, BigInt, console, Date),
  ...[
    Number,
    String,
    BigInt,
    Boolean,
    Symbol,
    Date,
    isNaN,
    isFinite,
    parseInt,
    parseFloat,
    JSON.stringify,
    JSON.parse,
    structuredClone,
  ],
  ...[
    Error,
    TypeError,
    RangeError,
    Array.isArray,
    ArrayBuffer,
    ArrayBuffer.isView,
    Object.keys,
    Object.is,
    Object.hasOwn,
  ],
]);
const COLLECTING = new Set<unknown>([
  Array,
  Array.from,
  Array.of,
  Map,
  Set,
  Object.values,
  Object.entries,
  Object.fromEntries,
  ...membersOf(Object.getPrototypeOf(Int8Array)),
]);

const isCallable = (thing: Thing): boolean =>
  typeof thing === "function" || (thing instanceof Made && thing.code !== undefined);

function collectionMethod(
  analysis: PointsTo,
  name: string,
  { self, args, anyArg = [] }: Call,
  site: object,
): Things | undefined {
  const { heap } = analysis;
  const elements = heap.elements(self);
  const given = [...args.flat(), ...anyArg];
  const callbacks = (args[0] ?? []).filter(isCallable);
  if (FOLDING.has(name)) {
    const totals = heap.container(site, args[1] ?? elements);
    heap.container(site, analysis.call(callbacks, { self: [], args: [heap.elements([totals]), elements, [], self] }));
    return heap.elements([totals]);
  }
  const takesCallback = !CHANGING.has(name) || name === "sort";
  const results = takesCallback
    ? analysis.call(callbacks, {
        self: args[1] ?? [],
        args: [elements, /[sS]ort|forEach/.test(name) ? elements : [], self],
      })
    : [];
  if (MAPPING.has(name))
    return [heap.container(site, name === "map" ? results : [...results, ...heap.elements(results)])];
  if (CHANGING.has(name)) {
    const isCopying = name === "set" && self.every((thing) => ArrayBuffer.isView(thing));
    for (const thing of self) heap.change(thing, ANY_KEY, name === "sort" || isCopying ? [] : given);
  }
  if (GIVING_ITSELF.has(name)) return self;
  if (GIVING_AN_ELEMENT.has(name)) return elements;
  if (GIVING_A_COPY.has(name)) {
    const added =
      name === "concat" || name === "flat"
        ? [...given, ...heap.elements([...given, ...(name === "flat" ? elements : [])])]
        : /with|Spliced/.test(name)
          ? given
          : [];
    const copy = heap.container(site, [...elements, ...added]);
    if (name === "flat") heap.container(site, heap.elements(heap.elements([copy])));
    return [name === "entries" ? heap.container(site, [copy]) : copy];
  }
  return CHANGING.has(name) || ONLY_LOOKING.has(name) ? [] : undefined;
}

function collect(analysis: PointsTo, func: unknown, { self, args, anyArg = [] }: Call, site: object): Things {
  const { heap } = analysis;
  const [source = [], convert = []] = args;
  const isListing = func === Array || func === Array.of;
  const elements = isListing ? [...args.flat(), ...anyArg] : heap.elements([...source, ...anyArg]);
  const mapped =
    convert.some(isCallable) && !isListing ? analysis.call(convert, { self: [], args: [elements] }) : elements;
  const held = func === Map || func === Object.fromEntries ? heap.elements(mapped) : mapped;
  for (const made of self) if (made instanceof Made) heap.change(made, ANY_KEY, held);
  const copy = heap.container(site, held);
  return [func === Object.entries ? heap.container(site, [copy]) : copy];
}

function reflective(analysis: PointsTo, func: unknown, { self, args, anyArg = [] }: Call): Things | undefined {
  const { heap } = analysis;
  const [first = [], ...rest] = args;
  if (func === Function.prototype.call) return analysis.call(self, { self: first, args: rest, anyArg });
  if (func === Function.prototype.apply)
    return analysis.call(self, { self: first, args: [], anyArg: heap.elements(rest.flat()) });
  if (func === Function.prototype.bind && rest.length === 0)
    return (analysis.call(self, { self: first, args: [] }), self);
  if (func === Object.freeze) return first;
  // How a transpiler keeps a function's name.
  if (func === Object.defineProperty && first.every((thing) => thing instanceof Made && thing.code)) return first;
  if (func !== Object.assign) return undefined;
  for (const source of [...rest.flat(), ...anyArg]) {
    for (const key of heap.keysOf(source)) {
      const values = heap.read([source], key, (getter) => analysis.call([getter], { self: [source], args: [] }));
      heap.write(first, key, values, (setter, own) => analysis.call([setter], { self: [own], args: [values] }));
    }
  }
  return first;
}

function effectOf(analysis: PointsTo, func: Thing, name: string, call: Call, site: object | undefined): Things {
  const { heap } = analysis;
  const { self, args, anyArg = [] } = call;
  const given = [...args.flat(), ...anyArg];
  const place = site ?? func;
  if (func === WORLD) {
    const like = SAMPLING.get(name);
    if (like) return collectionMethod(analysis, like, { self: [...(args[0] ?? []), ...anyArg], args: [] }, place) ?? [];
    const asList = collectionMethod(analysis, name, { ...call, self: [WORLD] }, place);
    return asList ?? [WORLD, ...analysis.call(given.filter(isCallable), { self: [], args: [], anyArg: [WORLD] })];
  }
  if (COLLECTING.has(func) || Object.getPrototypeOf(func) === Object.getPrototypeOf(Int8Array)) {
    heap.escape(given.filter((thing) => thing instanceof ArrayBuffer));
    return collect(analysis, func, call, place);
  }
  const result = METHODS.has(func) ? collectionMethod(analysis, name, call, place) : reflective(analysis, func, call);
  if (result) return result;
  heap.escape([...self, ...given]);
  return [FOREIGN];
}

/** Built-ins that may be given each other would call each other without end, so deeper ones are taken to do anything. */
const MOST_NESTED = 2;

export function callBuiltin(
  analysis: PointsTo,
  func: Thing,
  name: string,
  call: Call,
  site: object | undefined,
): Things {
  if (HARMLESS.has(func)) return [];
  if (analysis.builtinDepth === MOST_NESTED) {
    analysis.heap.escape([...call.self, ...call.args.flat(), ...(call.anyArg ?? [])]);
    return [FOREIGN];
  }
  analysis.builtinDepth++;
  const results = effectOf(analysis, func, name, call, site);
  analysis.builtinDepth--;
  return [...new Set(results)];
}
