// Pages by number, in a tree that is never changed: a new version shares all but the paths to its new pages.

export interface Page {
  /** Among all pages. */
  readonly number: number;
  /** Its span's index, and its number within that. */
  readonly span: number;
  readonly page: number;
  /** Less the zeros at its end. */
  readonly bytes: Uint8Array;
}

export type PageTree = readonly (PageTree | Page | undefined)[];

const BRANCH_BITS = 4;
const BRANCHES = 1 << BRANCH_BITS;

export const depthFor = (pages: number): number =>
  Math.max(1, Math.ceil((32 - Math.clz32(Math.max(pages, 1) - 1)) / BRANCH_BITS));

/** `pages` is in ascending order. A page of zeros is taken out. */
export function withPages(
  tree: PageTree | undefined,
  depth: number,
  pages: readonly Page[],
  from = 0,
  to = pages.length,
): PageTree {
  const copy = tree ? tree.slice() : new Array<PageTree | Page | undefined>(BRANCHES).fill(undefined);
  const branchOf = (at: number): number => (pages[at].number >>> ((depth - 1) * BRANCH_BITS)) & (BRANCHES - 1);
  for (let start = from, end = from; start < to; start = end) {
    const branch = branchOf(start);
    while (end < to && branchOf(end) === branch) end++;
    if (depth > 1) copy[branch] = withPages(copy[branch] as PageTree, depth - 1, pages, start, end);
    else copy[branch] = pages[start].bytes.length > 0 ? pages[start] : undefined;
  }
  return copy;
}

export function pageAt(tree: PageTree | undefined, depth: number, number: number): Page | undefined {
  let node: PageTree | Page | undefined = tree;
  for (let level = depth - 1; node && level >= 0; level--)
    node = (node as PageTree)[(number >>> (level * BRANCH_BITS)) & (BRANCHES - 1)];
  return node as Page | undefined;
}

/** Visits each place at which the two do not share a page. */
export function eachUnshared(
  a: PageTree | undefined,
  b: PageTree | undefined,
  depth: number,
  visit: (inA: Page | undefined, inB: Page | undefined) => void,
): void {
  for (let branch = 0; a !== b && branch < BRANCHES; branch++) {
    const [own, other] = [a?.[branch], b?.[branch]];
    if (own === other) continue;
    if (depth === 1) visit(own as Page, other as Page);
    else eachUnshared(own as PageTree, other as PageTree, depth - 1, visit);
  }
}
