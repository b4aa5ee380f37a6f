// The page's end of the worker. A worker that crashes or is stopped is replaced by an empty one.

import type { Program } from "./program.ts";

export interface Question {
  kind: number;
  bytes: Uint8Array;
}

export type Answer = { bytes: Uint8Array } | { crash: string };

interface Waiter {
  resolve(bytes: Uint8Array): void;
  reject(reason: string): void;
}

export class Engine {
  private worker: Worker | undefined;
  private rest: WebAssembly.Module | undefined;
  private waiting: Waiter[] = [];

  constructor(
    private readonly program: Program,
    private readonly url: string,
  ) {
    this.worker = this.spawn();
  }

  /** A crash rejects the question that caused it with the reason, and later ones with "". */
  ask(kind: number, bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    this.worker ??= this.spawn();
    this.worker.postMessage({ kind, bytes } satisfies Question, [bytes.buffer]);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Saves the worker from fetching the rest of the program itself. */
  complete(rest: WebAssembly.Module): void {
    this.rest = rest;
    this.worker?.postMessage({ rest });
  }

  private spawn(): Worker {
    const worker = new Worker(this.url);
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("crash" in data) this.stop(data.crash);
      else this.waiting.shift()?.resolve(data.bytes);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message || "the worker did not load");
    };
    worker.postMessage(this.program);
    if (this.rest) worker.postMessage({ rest: this.rest });
    return worker;
  }

  /** Ends the worker, whatever it is doing. The next question starts another. */
  stop(reason: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.waiting.splice(0).forEach((waiter, place) => waiter.reject(place === 0 ? reason : ""));
  }
}
