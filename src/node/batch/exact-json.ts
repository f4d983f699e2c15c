// JSON that gives back what it was given, for the journal and the queue: bigints, infinities and negative zero too.

const MARK = "~";

function mark(_name: string, value: unknown): unknown {
  if (typeof value === "bigint") return `${MARK}b${value}`;
  if (typeof value === "string") return value.startsWith(MARK) ? `${MARK}s${value}` : value;
  if (Object.is(value, -0)) return `${MARK}n-0`;
  return typeof value === "number" && !Number.isFinite(value) ? `${MARK}n${value}` : value;
}

function unmark(_name: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith(MARK)) return value;
  const [type, text] = [value[1], value.slice(2)];
  return type === "b" ? BigInt(text) : type === "n" ? Number(text) : text;
}

export const encodeExact = (value: object): string => JSON.stringify(value, mark);
export const decodeExact = <Value>(text: string): Value => JSON.parse(text, unmark);
