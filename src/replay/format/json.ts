import { messageOf, RetickError } from "../../errors.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function spell(_name: string, member: unknown): unknown {
  if (typeof member === "bigint") return Number.isSafeInteger(Number(member)) ? Number(member) : String(member);
  if (typeof member !== "number") return member;
  return Object.is(member, -0) ? "-0" : Number.isFinite(member) ? member : String(member);
}

/** JSON leaves these as they are, and a terminal obeys them. */
const STEERING = /[\u007f-\u009f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** What JSON has no number for is written as text: 64-bit integers past 2^53, infinities and negative zero. */
export function toJson(value: unknown, indent?: number): string {
  return (JSON.stringify(value, spell, indent) ?? "null").replace(STEERING, escape);
}

/** A value as a file gives it back. */
export const throughJson = (value: unknown): unknown => JSON.parse(toJson(value));

const MAX_DEPTH = 64;

// What parses may still be too deep to print or compare.
function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((member) => isShallow(member, depth + 1));
}

/** For JSON that a file holds. `what` begins a sentence. */
export function parseJson(text: string, what: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new RetickError("corrupt", `${what} is not valid JSON: ${messageOf(cause).replace(/\s+/g, " ")}`, { cause });
  }
  if (isShallow(value, 0)) return value;
  throw new RetickError("corrupt", `${what} is nested more than ${MAX_DEPTH} deep.`);
}
