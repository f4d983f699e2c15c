// The objects that points-to analysis knows: those that loading made, and one for each place that makes more.

import { types } from "node:util";
import type { Place } from "../ir/node.ts";
import type { Reflection } from "./reflection.ts";

export type Thing = object;
export type Things = readonly Thing[];

/** A key that is computed, or an element. */
export const ANY_KEY = "*";
/** The world and all that it gives. It never keeps or changes what it is given. */
export const WORLD: Thing = {};
/** Whatever is not followed, such as custom state or the host's objects. */
export const FOREIGN: Thing = {};

/** Every object that one place in the code makes. */
export class Made {
  readonly prototype: object | null;
  readonly code: object | undefined;

  constructor(prototype: object | null, code?: object) {
    this.prototype = prototype;
    this.code = code;
  }
}

/** What may happen to an object from loading. */
export interface Change {
  readonly keys: Set<string>;
  /** It gets where it cannot be followed. */
  escapes: boolean;
  how: string;
  place: () => Place;
}

/** Like `flatMap`, without the repeats that would multiply from one step to the next. */
export const gather = (things: Things, from: (thing: Thing) => Things): Things => [
  ...new Set([...new Set(things)].flatMap(from)),
];

export const isThing = (value: unknown): value is Thing => Object(value) === value;
export const isBuiltin = (func: unknown): boolean =>
  typeof func === "function" && Function.prototype.toString.call(func).endsWith("[native code] }");
const isIndex = (key: string): boolean => /^\d+$/.test(key);
const BUILTIN_OBJECTS = new Set<unknown>([Math, JSON, console, Reflect]);

/** The values that an object from loading holds itself. It runs no getter. */
export function contentsOf(object: object, reflection: Reflection): unknown[] {
  if (ArrayBuffer.isView(object) || types.isProxy(object)) return [];
  const own = Reflect.ownKeys(object).flatMap((key) => {
    const { value, get, set } = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
    return typeof object === "function" && key === "prototype" ? [] : get || set ? [get, set] : [value];
  });
  const isPlain = [Object.prototype, Array.prototype, Function.prototype, null].includes(Object.getPrototypeOf(object));
  const entries = object instanceof Map ? [...object].flat() : object instanceof Set ? [...object] : [];
  return [...own, ...entries, ...(isPlain ? [] : reflection.privateFieldsOf(object).values())];
}

export class Heap {
  readonly changes = new Map<object, Change>();
  readonly met = new Set<Thing>();
  hasGrown = false;
  /** Of the code that is being looked at. */
  place: () => Place = () => ({ file: "the module's exports", line: 0 });
  onChange: ((thing: Thing) => unknown) | undefined;
  readonly #reflection: Reflection;
  readonly #callFromOutside: (func: Thing, self: Things) => void;
  readonly #made = new Map<object, Map<unknown, Made>>();
  readonly #fields = new Map<Thing, Map<string, Set<Thing>>>();
  readonly #escaped = new Map<Thing, () => Place>();
  /** The typed arrays that were met, by their buffer. */
  readonly #views = new Map<ArrayBufferLike, Set<ArrayBufferView>>();

  constructor(reflection: Reflection, callFromOutside: (func: Thing, self: Things) => void) {
    this.#reflection = reflection;
    this.#callFromOutside = callFromOutside;
  }

  flow(into: Set<Thing>, things: Iterable<Thing>): void {
    const before = into.size;
    for (const thing of things) into.add(thing);
    this.hasGrown ||= into.size > before;
  }

  /** Notes an object from loading that some code can get hold of. */
  meet(thing: Thing): void {
    if (this.met.has(thing)) return;
    this.met.add(thing);
    this.hasGrown = true;
    if (ArrayBuffer.isView(thing))
      this.#views.set(thing.buffer, (this.#views.get(thing.buffer) ?? new Set()).add(thing));
  }

  made(site: object, prototype: object | null, code?: object): Made {
    const byPrototype = this.#made.get(site) ?? new Map<unknown, Made>();
    this.#made.set(site, byPrototype);
    if (!byPrototype.has(prototype)) byPrototype.set(prototype, new Made(prototype, code));
    return byPrototype.get(prototype) as Made;
  }

  container(site: object, elements: Things): Made {
    const made = this.made(site, Array.prototype);
    this.flow(this.#field(made, ANY_KEY), elements);
    return made;
  }

  instance(site: object, type: Thing): Made {
    return this.made(site, typeof type === "function" ? type.prototype : Object.prototype);
  }

  global(name: string): Things {
    const { value } = Object.getOwnPropertyDescriptor(globalThis, name) ?? {};
    if (name === "console") return [console];
    return /^(undefined|NaN|Infinity)$/.test(name)
      ? []
      : isBuiltin(value) || BUILTIN_OBJECTS.has(value) || name === "structuredClone"
        ? [value]
        : [FOREIGN];
  }

  #field(thing: Thing, key: string): Set<Thing> {
    const fields = this.#fields.get(thing) ?? new Map<string, Set<Thing>>();
    this.#fields.set(thing, fields);
    if (!fields.has(key)) fields.set(key, new Set());
    return fields.get(key) as Set<Thing>;
  }

  #stored(thing: Thing, key: string): Things {
    return [...(this.#fields.get(thing) ?? [])].flatMap(([own, values]) =>
      key === ANY_KEY || own === key || own === ANY_KEY ? [...values] : [],
    );
  }

  /** The descriptors of a key, from the object up through its prototypes. */
  #descriptors(thing: Thing, key: string): PropertyDescriptor[] {
    const found: PropertyDescriptor[] = [];
    for (
      let at = thing instanceof Made ? thing.prototype : thing;
      at && !types.isProxy(at);
      at = Object.getPrototypeOf(at)
    ) {
      const isShared = at !== thing && isBuiltin(Object.getOwnPropertyDescriptor(at, "constructor")?.value);
      const keys = key !== ANY_KEY ? [key] : isShared || ArrayBuffer.isView(at) ? [] : Reflect.ownKeys(at);
      found.push(...keys.flatMap((each) => Object.getOwnPropertyDescriptor(at, each) ?? []));
    }
    return found;
  }

  keysOf(thing: Thing): string[] {
    if (thing === WORLD || thing === FOREIGN) return [ANY_KEY];
    return [...(thing instanceof Made ? [] : Object.keys(thing)), ...(this.#fields.get(thing)?.keys() ?? [])];
  }

  inherited(thing: Thing, key: string, part: "value" | "get" | "set" = "value"): Things {
    return this.#descriptors(thing, key)
      .map((descriptor) => descriptor[part])
      .filter(isThing);
  }

  read(objects: Things, key: string, callGetter: (getter: Thing, self: Thing) => Things): Things {
    return gather(objects, (thing): Things => {
      if (thing === WORLD) return key === "state" || key === "ecs" ? [FOREIGN] : [WORLD];
      if (thing === FOREIGN || types.isProxy(thing)) return [FOREIGN];
      if (key === "buffer" && ArrayBuffer.isView(thing)) this.escape([thing]);
      const descriptors = this.#descriptors(thing, key).slice(0, key === ANY_KEY ? Infinity : 1);
      const held = descriptors.flatMap(({ value, get }) => (get && !isBuiltin(get) ? callGetter(get, thing) : [value]));
      const hidden =
        key.startsWith("#") && !(thing instanceof Made)
          ? [...this.#reflection.privateFieldsOf(thing)].flatMap(([name, value]) =>
              name.replaceAll("'", "") === key ? [value] : [],
            )
          : [];
      const isMethod = descriptors.some(({ value }) => isBuiltin(value)) && key !== ANY_KEY;
      return [...[...held, ...hidden].filter(isThing), ...(isMethod ? [] : this.#stored(thing, key))];
    });
  }

  heldBy(thing: Thing): Things {
    const loaded = thing instanceof Made ? [] : contentsOf(thing, this.#reflection).filter(isThing);
    return [...loaded, ...this.#stored(thing, ANY_KEY)];
  }

  /** A thing, and all that hold it or inherit from it. Whoever has one of them can read it without naming it. */
  holdersOf(thing: Thing): Things {
    const made = [...this.#made.values()].flatMap((byPrototype) => [...byPrototype.values()]);
    const parts = new Map<Thing, unknown[]>();
    const all = new Set([...this.met, ...made]);
    for (const each of all) {
      if (typeof each === "function" || types.isModuleNamespaceObject(each) || types.isProxy(each)) continue;
      const held = each instanceof Made ? [each.prototype] : [Object.getPrototypeOf(each)];
      parts.set(each, [...held, ...(each === WORLD || each === FOREIGN ? [] : this.heldBy(each))]);
      for (const part of parts.get(each)?.filter(isThing) ?? []) all.add(part);
    }
    const holders = new Set([thing]);
    for (const held of holders) for (const [each, own] of parts) if (own.includes(held)) holders.add(each);
    return [...holders];
  }

  elements(objects: Things): Things {
    return gather(objects, (thing): Things => {
      if (thing === WORLD || thing === FOREIGN) return [thing];
      const iterator = this.#descriptors(thing, Symbol.iterator as never)[0]?.value;
      if (iterator && !isBuiltin(iterator)) this.escape([thing]);
      const held = this.heldBy(thing);
      // An entry of a Map is a pair of what it holds.
      return thing instanceof Map || (thing instanceof Made && thing.prototype === Map.prototype)
        ? [...held, this.container(thing, held)]
        : held;
    });
  }

  #changeOf(thing: Thing, how: string): Change {
    if (!this.changes.has(thing)) this.changes.set(thing, { keys: new Set(), escapes: false, how, place: this.place });
    return this.changes.get(thing) as Change;
  }

  /** Notes a change that stores `values` under a key. */
  change(thing: Thing, key: string, values: Things): void {
    if (thing === WORLD) return;
    if (thing === FOREIGN) return this.escape(values);
    this.onChange?.(thing);
    this.flow(this.#field(thing, key), values);
    const isSealed =
      !(thing instanceof Made) &&
      Object.isFrozen(thing) &&
      !key.startsWith("#") &&
      !(thing instanceof Map || thing instanceof Set);
    if (thing instanceof Made || (isSealed && !ArrayBuffer.isView(thing))) return;
    const { keys } = this.#changeOf(thing, "is changed after loading");
    keys.add(key);
    // A write at an index that is computed may lengthen the array.
    if (Array.isArray(thing) && (key === ANY_KEY || (isIndex(key) && Number(key) >= thing.length))) keys.add("length");
  }

  write(objects: Things, key: string, values: Things, callSetter: (setter: Thing, self: Thing) => void): void {
    for (const thing of objects) {
      const setters =
        thing === WORLD || thing === FOREIGN
          ? []
          : this.#descriptors(thing, key).flatMap(({ set }) => (set && !isBuiltin(set) ? set : []));
      for (const setter of setters) callSetter(setter, thing);
      if (setters.length === 0 || key === ANY_KEY) this.change(thing, key, values);
    }
  }

  escape(things: Things): void {
    for (const thing of things) {
      if (
        thing === WORLD ||
        thing === FOREIGN ||
        this.#escaped.has(thing) ||
        isBuiltin(thing) ||
        BUILTIN_OBJECTS.has(thing)
      )
        continue;
      this.#escaped.set(thing, this.place);
      this.hasGrown = true;
    }
  }

  methodsOf(thing: Thing): Things {
    const start =
      typeof thing === "function"
        ? thing.prototype
        : thing instanceof Made
          ? thing.prototype
          : Object.getPrototypeOf(thing);
    const methods = start
      ? this.#descriptors(new Made(start), ANY_KEY).flatMap(({ value, get, set }) => [value, get, set])
      : [];
    return methods.filter((method) => typeof method === "function" && method !== start.constructor);
  }

  /** Whoever has an object has all that it holds, and may call its methods. */
  spreadEscapes(): void {
    for (const [thing, place] of this.#escaped) {
      this.place = place;
      const isLoaded = !(thing instanceof Made);
      if (isLoaded) this.meet(thing);
      const isFixed =
        isLoaded &&
        Object.isFrozen(thing) &&
        !(thing instanceof Map || thing instanceof Set || ArrayBuffer.isView(thing));
      if (typeof thing === "function" || (thing instanceof Made && thing.code)) this.#callFromOutside(thing, [FOREIGN]);
      else if (isLoaded && !isFixed)
        Object.assign(this.#changeOf(thing, ""), { escapes: true, how: "is handed to code that may change it", place });
      for (const key of typeof thing === "function" ? Object.keys(thing) : []) this.change(thing, key, []);
      for (const method of this.methodsOf(thing))
        this.#callFromOutside(method, [typeof thing === "function" ? FOREIGN : thing]);
      this.escape(this.heldBy(thing));
    }
    for (const views of this.#views.values()) {
      const change = [...views].map((view) => this.changes.get(view)).find((each) => each);
      for (const view of change && views.size > 1 ? views : [])
        this.changes.set(view, {
          ...(change as Change),
          escapes: true,
          how: "shares its bytes with an array that changes",
        });
    }
  }
}
