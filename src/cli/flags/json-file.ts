import { readInput } from "../../node/files/files.ts";
import { parseJson } from "../../replay/format/json.ts";

/** `what` says what the file was given as, such as "The settings file". */
export async function readJson(file: string, what: string): Promise<unknown> {
  return parseJson(new TextDecoder().decode(await readInput(file, what)), `${what} ${file}, read as UTF-8,`);
}
