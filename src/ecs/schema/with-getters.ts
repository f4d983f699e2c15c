/** An instance of a class may have its fields as getters, which `for…in` passes over. */
export function withGetters(values: object, declared: ReadonlyMap<string, unknown>): object {
  if (values.constructor === Object) return values;
  const all: Record<string, unknown> = { ...values };
  for (const name of declared.keys()) {
    const value = all[name] ?? (values as typeof all)[name];
    if (typeof value !== "function") all[name] = value;
  }
  return all;
}
