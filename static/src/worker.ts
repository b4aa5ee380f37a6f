// The worker: it is sent its program, and then answers requests in order.

import instantiate, { answer } from "cutaway-worker";
import type { Answer } from "./engine.ts";

let ready: Promise<unknown> | undefined;
let panic: string | undefined;
Object.assign(globalThis, { cutawayPanicked: (message: string) => (panic = message) });

function reply(message: Answer, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (data instanceof WebAssembly.Module) {
    ready = instantiate({ module_or_path: data });
    return;
  }
  try {
    await ready;
    const bytes = answer(data as Uint8Array);
    reply({ bytes }, [bytes.buffer]);
  } catch (error) {
    reply({ crash: panic ?? String(error) });
  }
};
