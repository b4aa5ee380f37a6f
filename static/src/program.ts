// Runs the wasm, in the page or in the worker.
//
// A release comes in two parts (xtask/src/web/split). The first has a placeholder for each
// function of the rest. The page fetches the rest once it has drawn something; a placeholder that
// is called before then has to fetch it on the spot.

import { adopt, imports } from "cutaway-wasm";

export interface Program {
  first: WebAssembly.Module;
  restUrl: string;
}

export function isSplit({ first }: Program): boolean {
  return WebAssembly.Module.imports(first).some(({ module }) => module === "placeholder");
}

/** Wasm cannot wait for a promise, and a page gets no bytes from a blocking request but as text. */
function fetchAtOnce(url: string): Uint8Array<ArrayBuffer> {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/** What each of an instance's tables holds in a slot. */
function occupants({ exports }: WebAssembly.Instance, slot: number): unknown[] {
  const tables = Object.values(exports).filter((each) => each instanceof WebAssembly.Table);
  return tables.map((table) => slot < table.length && table.get(slot));
}

/** Instantiates the first part, and returns what adds the rest to it. */
export async function launch(program: Program): Promise<(rest: WebAssembly.Module) => void> {
  let whole = false;
  const complete = (rest: WebAssembly.Module) => {
    if (!whole) new WebAssembly.Instance(rest, { primary: instance.exports });
    whole = true;
  };
  const standIn =
    (slot: number) =>
    (...values: unknown[]): unknown => {
      console.debug(`placeholder ${slot} was called before the rest had arrived`);
      // Of the tables, it is the one in which the rest takes this placeholder's slot.
      const before = occupants(instance, slot);
      complete(new WebAssembly.Module(fetchAtOnce(program.restUrl)));
      const real = occupants(instance, slot).find((now, table) => now !== before[table]);
      return (real as (...values: unknown[]) => unknown)(...values);
    };
  const placeholder = new Proxy({}, { get: (_, slot) => standIn(Number(slot)) });
  const instance = await WebAssembly.instantiate(program.first, { ...imports(), placeholder });
  adopt(instance, program.first);
  return complete;
}
