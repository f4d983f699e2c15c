// What follows the # in the page's address, so that a reload or a link comes back to the same place.

export interface Address {
  /** The id of a kept run to show, in place of the files that the page is linked to. */
  readonly run?: string;
  readonly tick?: string;
  readonly source?: string;
  /** The menu, in place of those files. */
  readonly menu?: string;
  /** The settings of a game to start, as JSON. */
  readonly play?: string;
}

export const readAddress = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function hashOf(address: Address): string {
  const text = String(new URLSearchParams(Object.entries(address).filter(([, value]) => value !== undefined)));
  return text && `#${text}`;
}

export function writeAddress(address: Address): void {
  history.replaceState(null, "", location.pathname + location.search + hashOf(address));
}
