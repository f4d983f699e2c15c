/** A match's spans of time, in ticks. */
export interface Timing {
  /** The silence after which a player loses its seat. */
  readonly timeout: number;
  /** The silence after which a peer counts as out of reach for now. */
  readonly patience: number;
  /** Between two calls to all seats, and between two requests for one piece of a snapshot. */
  readonly retry: number;
  /** From the last tick of one roster to a joiner's first. */
  readonly joinLead: number;
  /** How far behind a peer can be, and still catch up without a new snapshot. */
  readonly backlog: number;
}

/** No span is shorter than a few exchanges of messages, however low the tick rate. */
export function timingOf(tickRate: number, timeout: number, window: number): Timing {
  const ticks = (seconds: number, fewest: number): number => Math.max(fewest, Math.round(seconds * tickRate));
  return {
    timeout,
    patience: Math.min(ticks(1, 10), timeout),
    retry: Math.min(ticks(0.2, 3), Math.ceil(timeout / 4)),
    joinLead: window + ticks(0.5, 4),
    backlog: ticks(60, 600),
  };
}
