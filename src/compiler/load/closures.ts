// What a function has closed over, and the script it is from. Only the engine's inspector can tell; it opens no port.

import { Session, type Runtime } from "node:inspector";
import { RetickError } from "../../errors.ts";
import { CAN_READ_CODE } from "../host.ts";

export interface Closure {
  /** Its variables, by scope from the innermost. The global scope is left out. */
  readonly scopes: readonly Record<string, unknown>[];
  readonly url: string;
  readonly script: string;
  /** Where in the script it begins, counted from 0. A function of the engine's own has no place. */
  readonly start: { readonly lineNumber: number; readonly columnNumber: number } | undefined;
  /** What it calls, if it is a bound function, and with what. */
  readonly target: unknown;
  readonly boundThis: unknown;
  readonly boundArgs: readonly unknown[];
}

interface Setters {
  readonly names: Set<string>;
  made: Record<string, (value: unknown) => void>;
  breakpointId?: string;
  clear?(): void;
}

function openSession(): Session {
  if (CAN_READ_CODE) return new Session();
  throw new RetickError("usage", "The compiler needs V8's inspector. Run this with Node.");
}

const HANDLE = "__retickClosures";

export class Closures {
  readonly #session = openSession();
  readonly #urls = new Map<string, string>();
  readonly #scripts = new Map<string, string>();
  readonly #setters = new Map<object, Setters>();
  /** How values pass to the inspector and back. */
  readonly #box: { value?: unknown } = {};
  readonly #boxId: string | undefined;

  constructor() {
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params }) => this.#urls.set(params.scriptId, params.url));
    this.#post("Debugger.enable", {});
    Reflect.set(globalThis, HANDLE, this.#box);
    this.#boxId = this.#post<{ result: Runtime.RemoteObject }>("Runtime.evaluate", {
      expression: HANDLE,
    }).result.objectId;
    Reflect.deleteProperty(globalThis, HANDLE);
  }

  of(value: object): Closure {
    const { internalProperties = [] } = this.#inspect(value);
    const internal = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((property) => property.name === `[[${name}]]`)?.value;
    const list = internal("Scopes");
    const scopes = list ? this.#properties(list.objectId).result.flatMap(({ value }) => value ?? []) : [];
    const location = internal("FunctionLocation")?.value;
    // `Function.prototype` has a place in a script that the inspector does not list.
    const start = this.#urls.has(location?.scriptId) ? location : undefined;
    const scriptId: string | undefined = start?.scriptId;
    return {
      scopes: scopes
        .filter(({ objectId, description }) => objectId && description !== "Global")
        .map((scope) => (this.#fetch(scope) as { object: Record<string, unknown> }).object),
      url: this.#urls.get(scriptId ?? "") ?? "",
      script: scriptId === undefined ? "" : this.#scriptOf(scriptId),
      start,
      target: this.#fetch(internal("TargetFunction")),
      boundThis: this.#fetch(internal("BoundThis")),
      boundArgs: (this.#fetch(internal("BoundArgs")) as unknown[] | undefined) ?? [],
    };
  }

  /** An object's `#private` fields. A name that several of its classes declare gets a `'` each further time. */
  privateFields(value: object): Map<string, unknown> {
    const { privateProperties = [] } = this.#inspect(value) as { privateProperties?: Runtime.PropertyDescriptor[] };
    const fields = new Map<string, unknown>();
    const free = (name: string): string => (fields.has(name) ? free(`${name}'`) : name);
    for (const { name, value } of privateProperties) if (value) fields.set(free(name), this.#fetch(value));
    return fields;
  }

  /**
   * Gives the function that assigns to a captured variable. Only code in its scope can, so it is made by the condition
   * of a breakpoint, when `func` is next called. Until then it does nothing.
   */
  setterOf(func: object, name: string): (value: unknown) => void {
    if (!this.#setters.has(func)) this.#setters.set(func, { names: new Set(), made: {} });
    const entry = this.#setters.get(func) as Setters;
    const key = JSON.stringify(`${HANDLE}${[...this.#setters.keys()].indexOf(func)}`);
    const clear = (): void => {
      if (entry.breakpointId) this.#post("Debugger.removeBreakpoint", { breakpointId: entry.breakpointId });
      entry.breakpointId = undefined;
      Reflect.deleteProperty(globalThis, JSON.parse(key));
    };
    clear();
    const value = (made: Setters["made"]): void => void ((entry.made = made), clear());
    Object.defineProperty(globalThis, JSON.parse(key), { value, configurable: true });
    const setters = [...entry.names.add(name)].map((each) => `${each}: (${HANDLE}) => { ${each} = ${HANDLE}; }`);
    this.#box.value = func;
    const { objectId } = this.#onBox("function () { return this.value; }");
    const breakpoint = { objectId, condition: `void globalThis[${key}]({ ${setters.join()} })` };
    entry.breakpointId = this.#post<{ breakpointId: string }>(
      "Debugger.setBreakpointOnFunctionCall",
      breakpoint,
    ).breakpointId;
    entry.clear = clear;
    return (given) => entry.made[name]?.(given);
  }

  /** Every object that is alive, which takes a collection of garbage. */
  allObjects(): object[] {
    const { objectId: prototypeObjectId } = this.#onBox("function () { return Object.prototype; }");
    const { objects } = this.#post<Runtime.QueryObjectsReturnType>("Runtime.queryObjects", { prototypeObjectId });
    return this.#fetch(objects) as object[];
  }

  #inspect(value: object): Runtime.GetPropertiesReturnType {
    this.#box.value = value;
    return this.#properties(this.#onBox("function () { return this.value; }").objectId);
  }

  /** The text of the script that was last loaded from a URL. */
  scriptAt(url: string): string | undefined {
    const [scriptId] = [...this.#urls].findLast(([, own]) => own === url) ?? [];
    return scriptId === undefined ? undefined : this.#scriptOf(scriptId);
  }

  close(): void {
    for (const { clear } of this.#setters.values()) clear?.();
    this.#session.disconnect();
  }

  #scriptOf(scriptId: string): string {
    const script =
      this.#scripts.get(scriptId) ??
      this.#post<{ scriptSource: string }>("Debugger.getScriptSource", { scriptId }).scriptSource;
    this.#scripts.set(scriptId, script);
    return script;
  }

  #fetch(remote: Runtime.RemoteObject | undefined): unknown {
    const { objectId, value, unserializableValue } = remote ?? {};
    if (objectId === undefined && unserializableValue === undefined) return value;
    this.#onBox("function (value) { this.value = value; }", [{ objectId, value, unserializableValue }]);
    return this.#box.value;
  }

  #onBox(functionDeclaration: string, values: Runtime.CallArgument[] = []): Runtime.RemoteObject {
    const call = { objectId: this.#boxId, functionDeclaration, arguments: values };
    return this.#post<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", call).result;
  }

  #properties(objectId: string | undefined): Runtime.GetPropertiesReturnType {
    return this.#post("Runtime.getProperties", { objectId, ownProperties: true });
  }

  // A session on its own thread answers before `post` returns.
  #post<Answer>(method: string, parameters: object): Answer {
    let outcome: { error: Error | null; answer: unknown } | undefined;
    this.#session.post(method, parameters, (error, answer) => (outcome = { error, answer }));
    if (outcome?.error) throw outcome.error;
    return outcome?.answer as Answer;
  }
}
