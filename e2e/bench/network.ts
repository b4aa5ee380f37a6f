// A slow network, as a relay in front of a host. Unlike a browser's own throttling of one page, it
// is shared by all connections, the worker's too, and charges a round trip for opening each.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const MEGABITS_PER_SECOND = 20;
export const ROUND_TRIP_MS = 40;

const BYTES_PER_MS = (MEGABITS_PER_SECOND * 1000) / 8;
/** Connections take turns in pieces of this many bytes. */
const PIECE = 8 << 10;

const now = (): number => performance.timeOrigin + performance.now();

const sleepUntil = (time: number) => sleep(Math.max(0, time - now()));

/** One direction of the line. */
class Direction {
  private readonly arrivals: { time: number; bytes: number }[] = [];
  private freeAt = 0;

  bytesBefore(time: number): number {
    return this.arrivals.filter((arrival) => arrival.time <= time).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async carry(from: Socket, to: Socket): Promise<void> {
    let delivered = Promise.resolve();
    for await (const chunk of from as AsyncIterable<Buffer>) {
      for (let start = 0; start < chunk.length; start += PIECE) {
        const piece = chunk.subarray(start, start + PIECE);
        this.freeAt = Math.max(this.freeAt, now()) + piece.length / BYTES_PER_MS;
        const time = this.freeAt + ROUND_TRIP_MS / 2;
        this.arrivals.push({ time, bytes: piece.length });
        delivered = delivered.then(() => sleepUntil(time)).then(() => void to.write(piece));
        // The next piece is queued before this one is out, so that a late timer wastes no bandwidth.
        const turn = this.freeAt - (2 * PIECE) / BYTES_PER_MS;
        if (turn > now()) await sleepUntil(turn);
      }
    }
    await delivered;
    to.end();
  }
}

export interface SlowNetwork {
  url: string;
  /** What had reached the browser by a time in ms since 1970, with the headers. */
  bytesBefore(time: number): number;
  close(): void;
}

export async function slowNetwork(target: string): Promise<SlowNetwork> {
  const url = new URL(target);
  const port = Number(url.port);
  const [up, down] = [new Direction(), new Direction()];
  const relay = createServer({ noDelay: true, allowHalfOpen: true }, async (browser) => {
    const host = connect({ host: url.hostname, port, noDelay: true });
    const hangUp = () => [browser, host].forEach((socket) => socket.destroy());
    browser.on("error", hangUp);
    host.on("error", hangUp);
    await sleep(ROUND_TRIP_MS);
    await Promise.all([up.carry(browser, host), down.carry(host, browser)]).catch(hangUp);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  url.port = String((relay.address() as AddressInfo).port);
  return { url: url.href, bytesBefore: (time) => down.bytesBefore(time), close: () => relay.close() };
}
