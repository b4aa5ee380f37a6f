// The worker: it is sent the program, and then answers questions in order.

import { answer } from "cutaway-wasm";
import type { Answer, Question } from "./engine.ts";
import { launch, type Program } from "./program.ts";

let launched: ReturnType<typeof launch> | undefined;
let panic: string | undefined;
Object.assign(globalThis, { cutawayPanicked: (message: string) => (panic = message) });

function reply(message: Answer, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

onmessage = async ({ data }: MessageEvent<Program | { rest: WebAssembly.Module } | Question>) => {
  try {
    if ("first" in data) launched = launch(data);
    const complete = await launched;
    if ("rest" in data) complete?.(data.rest);
    if ("kind" in data) {
      const bytes = answer(data.kind, data.bytes);
      reply({ bytes }, [bytes.buffer]);
    }
  } catch (error) {
    reply({ crash: panic ?? String(error) });
  }
};
