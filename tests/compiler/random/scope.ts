// What the text being written can name, and how it leans.

import { isBig, isFloat } from "./schema.ts";

export class Scope {
  /** Each has a `name` and a `type`. A `row` is a counter or an entity, with the `arrays` that it is known to index. */
  variables = [];
  /** Whether only what lanes and threads could take is written. */
  isPlain = false;
  /** False in a helper outside the system. */
  hasWorld = true;
  isInLoop = false;
  labels = [];
  returnsNumber = false;
  loopDepth = 0;

  constructor(dice, schema) {
    this.dice = dice;
    this.schema = schema;
    this.mix = dice.word("whole whole single single any");
    this.shared = { names: 0, outputs: 0, outside: [] };
  }

  inner(changes = {}, ...added) {
    const variables = [...this.variables, ...added];
    return Object.assign(Object.create(Scope.prototype), this, { variables }, changes);
  }

  fresh(prefix) {
    return `${prefix}${this.shared.names++}`;
  }

  all(type) {
    return this.variables.filter((variable) => variable.type === type);
  }

  has(type) {
    return this.all(type).length > 0;
  }

  /** The latest is the likeliest. */
  some(type) {
    const found = this.all(type);
    return this.dice.chance(0.5) ? found.at(-1) : this.dice.pick(found);
  }

  declare(type, details = {}) {
    const name = this.fresh(type[0]);
    this.variables.push({ name, type, ...details });
    return name;
  }

  /** One of some fields that holds numbers, most often of the mix's own sort. */
  numeric(fields) {
    const numbers = fields.filter((field) => field.type !== "ref" && !isBig(field));
    const suited = numbers.filter((field) => (this.mix === "whole" ? !isFloat(field) : field.type === "f32"));
    return this.dice.pick(this.mix !== "any" && suited.length > 0 && this.dice.chance(0.85) ? suited : numbers);
  }

  columns(components = Object.keys(this.schema.components)) {
    return components.flatMap((owner) => withPaths(owner, this.schema.components[owner]));
  }

  resourceFields() {
    return ["Totals", "Misc", "Lists"].flatMap((owner) => withPaths(owner, this.schema.resources[owner]));
  }

  lists() {
    const work = { path: "scratch.work", type: "f32", length: "sizes.list" };
    return [...this.resourceFields().filter(({ length }) => length), work];
  }
}

const withPaths = (owner, fields) => fields.map((field) => ({ ...field, path: `${owner}.${field.name}` }));
