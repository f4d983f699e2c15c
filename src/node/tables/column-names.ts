/**
 * Gives the function that names columns: plainly while a name is free, and otherwise after where it is from, as in
 * `result.score`. Case does not count, since it does not to SQL.
 */
export function columnNamer(reserved: readonly string[]): (origin: string, name: string) => string {
  const taken = new Set(reserved.map((name) => name.toLowerCase()));
  return (origin, name) => {
    let chosen = name || origin;
    while (taken.has(chosen.toLowerCase())) chosen = `${origin}.${chosen}`;
    taken.add(chosen.toLowerCase());
    return chosen;
  };
}
