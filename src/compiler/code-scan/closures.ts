// What a function has closed over, and the script it is from. Only the engine's inspector can tell; it opens no port.

import { Session, type Runtime } from "node:inspector";

export interface Closure {
  /** Its variables, by scope from the innermost. The global scope is left out. */
  readonly scopes: readonly Record<string, unknown>[];
  readonly url: string;
  readonly script: string;
  /** What it calls, if it is a bound function. */
  readonly target: unknown;
}

const HANDLE = "__retickCodeScan";

export class Closures {
  readonly #session = new Session();
  readonly #urls = new Map<string, string>();
  readonly #scripts = new Map<string, string>();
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
    this.#box.value = value;
    const { objectId } = this.#onBox("function () { return this.value; }");
    const { internalProperties = [] } = this.#properties(objectId);
    const internal = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((property) => property.name === `[[${name}]]`)?.value;
    const list = internal("Scopes");
    const scopes = list ? this.#properties(list.objectId).result.flatMap(({ value }) => value ?? []) : [];
    const scriptId: string | undefined = internal("FunctionLocation")?.value?.scriptId;
    const target = internal("TargetFunction");
    return {
      scopes: scopes
        .filter(({ objectId, description }) => objectId && description !== "Global")
        .map((scope) => (this.#fetch(scope) as { object: Record<string, unknown> }).object),
      url: this.#urls.get(scriptId ?? "") ?? "",
      script: scriptId === undefined ? "" : this.#scriptOf(scriptId),
      target: target && this.#fetch(target),
    };
  }

  close(): void {
    this.#session.disconnect();
  }

  #scriptOf(scriptId: string): string {
    const script =
      this.#scripts.get(scriptId) ??
      this.#post<{ scriptSource: string }>("Debugger.getScriptSource", { scriptId }).scriptSource;
    this.#scripts.set(scriptId, script);
    return script;
  }

  #fetch({ objectId }: Runtime.RemoteObject): unknown {
    this.#onBox("function (value) { this.value = value; }", [{ objectId }]);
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
