// The worker: it is sent the compiled wasm once, and then answers questions in order.

import { answer, initSync } from "cutaway-wasm";
import type { Answer, Question } from "./engine.ts";

let panic: string | undefined;
Object.assign(globalThis, { cutawayPanicked: (message: string) => (panic = message) });

function reply(message: Answer, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Question>) => {
  try {
    if ("kind" in data) {
      const bytes = answer(data.kind, data.bytes);
      reply({ bytes }, [bytes.buffer]);
    } else {
      initSync({ module: data });
    }
  } catch (error) {
    reply({ crash: panic ?? String(error) });
  }
};
