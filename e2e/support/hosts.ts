// The two ways in which the app is served: by Cutaway itself, and by a plain file host.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PROGRAM = resolve(ROOT, process.env.CUTAWAY ?? "target/release/cutaway");

/** The real server on a free port, with a database of its own. */
export class Server {
  /** Holds the database, and whatever a test wants outside the sandbox. */
  readonly folder = mkdtempSync(join(tmpdir(), "cutaway-e2e-"));
  /** Ends with a slash. It stays the same over a restart. */
  url = "";
  /** The address that it printed, which has the secret of `open`. */
  entrance = "";
  /** Variables that it gets beside those of the tests. */
  environment: Record<string, string> = {};
  private process: ChildProcess | undefined;

  /** `command` is `serve` or `open`, and `rest` follows the address and the database. */
  async start(command = "serve", ...rest: string[]): Promise<this> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const database = `sqlite://${join(this.folder, "links.db")}`;
    const flags = [command, "--listen", listen, "--database", database, ...rest];
    const env = { ...process.env, ...this.environment, BROWSER: "true" };
    const child = (this.process = spawn(PROGRAM, flags, { env }));
    this.entrance = await new Promise((found, failed) => {
      let said = "";
      const hear = (more: Buffer) => {
        said += more.toString();
        const address = /http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/.exec(said);
        if (address) found(address[0]);
      };
      child.stdout.on("data", hear);
      child.stderr.on("data", hear);
      child.on("error", failed).on("exit", () => failed(new Error(`the server ended: ${said}`)));
    });
    this.url = `${new URL(this.entrance).origin}/`;
    return this;
  }

  async stop(): Promise<void> {
    if (this.process?.exitCode === null && this.process.kill()) await once(this.process, "exit");
    this.process = undefined;
  }

  async dispose(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/**
 * Serves the static build (`cargo xtask web`) from a folder below the root, as file hosts do. With
 * `compressed` it sends the build's Brotli copies.
 */
export async function fileHost({ compressed = false } = {}): Promise<{ url: string; close(): void }> {
  const prefix = "/some/folder/";
  const host = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://host");
    const name = pathname.startsWith(prefix) ? pathname.slice(prefix.length) || "index.html" : "-";
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    const path = join(ROOT, "static/dist", name);
    const hasCopy = compressed && existsSync(`${path}.br`);
    if (hasCopy) response.setHeader("content-encoding", "br");
    readFile(hasCopy ? `${path}.br` : path).then(
      (content) => response.writeHead(200, { "content-type": type }).end(content),
      () => response.writeHead(404).end("Not found"),
    );
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const { port } = host.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${prefix}`, close: () => host.close().closeAllConnections() };
}
