// The page's end of the worker. A worker that crashes or is stopped is replaced by an empty one.

import { addressOf, compile } from "./standalone.ts";

export type Answer = { bytes: Uint8Array } | { crash: string };

export class Engine {
  private program: WebAssembly.Module | undefined;
  private worker: Promise<Worker> | undefined;
  /** The same, once it has answered. */
  private running: Worker | undefined;
  /** There is one request at a time. */
  private waiting: { resolve(bytes: Uint8Array): void; reject(reason: string): void } | undefined;
  /** Why the worker ended between two requests. The page learns it from the next. */
  private loss: string | undefined;

  /** Starts the worker ahead of its first request. */
  prepare(): void {
    if (this.loss === undefined) this.start().catch(() => undefined);
  }

  /** It rejects with the reason if the worker crashes or is stopped. */
  ask(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      const loss = this.loss;
      this.loss = undefined;
      if (loss !== undefined) return reject(loss);
      this.waiting = { resolve, reject };
      const post = (worker: Worker) => worker.postMessage(bytes, [bytes.buffer]);
      // A promise would hold the request back until the page has been brought up to date.
      if (this.running) post(this.running);
      else this.start().then(post, () => undefined);
    });
  }

  /** Ends the worker, whatever it is doing. The next request starts another. */
  stop(reason: string): void {
    const end = (worker: Worker) => worker.terminate();
    if (this.running) end(this.running);
    else this.worker?.then(end, () => undefined);
    this.waiting?.reject(reason);
    this.worker = this.running = this.waiting = undefined;
  }

  private start(): Promise<Worker> {
    if (this.worker) return this.worker;
    const fail = (reason: string) => {
      if (this.worker !== own) return;
      if (!this.waiting) this.loss = reason;
      this.stop(reason);
    };
    const own = (this.worker = this.spawn(fail));
    own.catch((error: unknown) => fail(`the worker did not load (${String(error)})`));
    return own;
  }

  private async spawn(fail: (reason: string) => void): Promise<Worker> {
    const worker = new Worker(await addressOf("worker.js"));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("crash" in data) return fail(data.crash);
      this.running = worker;
      this.waiting?.resolve(data.bytes);
      this.waiting = undefined;
    };
    worker.onerror = (event) => {
      event.preventDefault();
      fail(event.message || "the worker did not load");
    };
    worker.postMessage((this.program ??= await compile("worker.wasm")));
    return worker;
  }
}
