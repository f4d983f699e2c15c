/**
 * Works on `width` items at a time, and gives each value as soon as it is ready, so a slow item holds up no other.
 * Nothing new starts while the consumer is busy, which bounds the memory whatever the number of items.
 */
export async function* asCompleted<Item, Value>(
  items: readonly Item[],
  width: number,
  work: (item: Item) => Promise<Value>,
  signal?: AbortSignal,
): AsyncGenerator<Value> {
  const settled: Promise<Value>[] = [];
  let wake = (): void => undefined;
  const onAbort = (): void => wake();
  signal?.addEventListener("abort", onAbort);
  try {
    for (let started = 0, given = 0; given < items.length; given++) {
      signal?.throwIfAborted();
      for (; started < Math.min(items.length, given + width); started++) {
        const outcome = work(items[started]);
        const note = (): void => {
          settled.push(outcome);
          wake();
        };
        outcome.then(note, note);
      }
      if (settled.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      signal?.throwIfAborted();
      yield await (settled.shift() as Promise<Value>);
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
  }
}
