import { SCALAR_TYPES, type ScalarTypeIn } from "../../ecs/schema/field-types.ts";
import { ColumnReader, type FieldValue } from "../../ecs/state/state-reader.ts";
import { RetickError, show } from "../../errors.ts";
import { difference, type FieldDifference } from "../../replay/verify/divergence.ts";
import { scalarTypeOf, type Gauge } from "./gauges.ts";

/** How far apart two floats may be. Either allowance is enough, and with neither every bit must match. */
export interface Closeness {
  readonly ulps?: number;
  /** An absolute difference. */
  readonly tolerance?: number;
}

export function checkCloseness({ ulps, tolerance }: Closeness): void {
  for (const [name, value] of Object.entries({ ulps, tolerance })) {
    if (value === undefined || (Number.isFinite(value) && value >= 0)) continue;
    throw new RetickError("usage", `The option "${name}" must be a finite number, 0 or more, not ${show(value)}.`);
  }
}

function floatDifference(name: string, type: ScalarTypeIn<"state">, expected: number, actual: number): FieldDifference {
  const { bytes, write } = SCALAR_TYPES[type];
  const [first, second] = [expected, actual].map((value) => {
    const view = new DataView(new ArrayBuffer(bytes));
    write(view, 0, value);
    return new ColumnReader({ name, type }, new Uint8Array(view.buffer), []);
  });
  return difference(first, second, 0);
}

/** How a gauge's present value differs from the captured one, if it does by more than is allowed. */
export function mismatchOf(gauge: Gauge, expected: FieldValue, allowed: Closeness): FieldDifference | undefined {
  const { path, type } = gauge;
  const actual = gauge.read();
  if (Object.is(expected, actual)) return undefined;
  if (!scalarTypeOf(gauge)?.isFloat || typeof expected !== "number" || typeof actual !== "number") {
    return { path, expected, actual, ulps: null };
  }
  const found = floatDifference(path, type as ScalarTypeIn<"state">, expected, actual);
  const { ulps = -1, tolerance = -1 } = allowed;
  const isClose = Number(found.ulps) <= ulps || Math.abs(expected - actual) <= tolerance;
  return isClose && Number.isFinite(expected - actual) ? undefined : found;
}
