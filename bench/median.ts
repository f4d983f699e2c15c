/** The middle item by a figure. Of two in the middle, the greater. */
export const medianBy = <Item>(items: readonly Item[], figureOf: (item: Item) => number): Item =>
  items.toSorted((a, b) => figureOf(a) - figureOf(b))[items.length >> 1];

export const median = (figures: readonly number[]): number => medianBy(figures, (figure) => figure);
