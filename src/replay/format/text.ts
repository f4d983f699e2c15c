/** The most of a file's text that a verdict or a report repeats. */
export const MAX_TEXT_LENGTH = 10_000;
/** The same for what should be a name. */
export const MAX_NAME_LENGTH = 200;

export function cutShort(text: string, length = MAX_TEXT_LENGTH): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export const asName = (text: string | null): string => cutShort(text ?? "", MAX_NAME_LENGTH);
