/** What the relay says first. */
export interface Welcome {
  readonly id: string;
  readonly seed: number;
  readonly address: number;
  /** Whether no other player is there, so that this one starts the match. */
  readonly isFirst: boolean;
}

export interface ConnectionEvents {
  onWelcome(welcome: Welcome): void;
  onBytes(bytes: Uint8Array, sender: number): void;
  onGone(player: number): void;
  onClose(): void;
}

const REDIAL_MS = 500;
const NEW_MATCH = 4000;

/** A WebSocket to the relay, which dials again whenever it closes and asks for the address that this tab had. */
export class Connection {
  readonly #events: ConnectionEvents;
  #socket: WebSocket;

  constructor(events: ConnectionEvents) {
    this.#events = events;
    this.#socket = this.#dial();
  }

  send(to: number, bytes: Uint8Array): void {
    const framed = new Uint8Array(1 + bytes.length).fill(to, 0, 1);
    framed.set(bytes, 1);
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(framed);
  }

  askForNewMatch(): void {
    this.#socket.close(NEW_MATCH);
  }

  #dial(): WebSocket {
    const url = new URL(location.href.replace(/^http/, "ws"));
    url.hash = "";
    url.searchParams.set("had", sessionStorage.getItem("address") ?? "");
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }): void => this.#receive(data);
    socket.onclose = (): void => {
      this.#events.onClose();
      setTimeout(() => (this.#socket = this.#dial()), REDIAL_MS);
    };
    return socket;
  }

  #receive(data: string | ArrayBuffer): void {
    if (typeof data !== "string") return this.#events.onBytes(new Uint8Array(data, 1), new Uint8Array(data)[0]);
    const { welcome, gone } = JSON.parse(data) as { welcome?: Welcome; gone: number };
    if (!welcome) return this.#events.onGone(gone);
    sessionStorage.setItem("address", String(welcome.address));
    this.#events.onWelcome(welcome);
  }
}
