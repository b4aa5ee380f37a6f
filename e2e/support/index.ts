// What every spec imports. A test that uses `app` fails on any error in the page.

import { test as plain } from "@playwright/test";
import { Explorer } from "./explorer.ts";
import { fileHost, Server } from "./hosts.ts";

export { expect } from "@playwright/test";
export { Explorer, Server };

interface PerTest {
  app: Explorer;
  /** The app in another browser profile, which has seen nothing. */
  stranger: Explorer;
}

interface Shared {
  server: Server;
  /** The address of the static build, which has no server behind it. */
  staticSite: string;
}

/**
 * Runs in the page, and holds back the worker, the server and the reading of files. A test that does not wait for one
 * of them then fails each time, and not now and then.
 */
function delayReplies(milliseconds: number): void {
  const pause = () => new Promise((done) => setTimeout(done, milliseconds));
  const [post, read, send] = [Worker.prototype.postMessage, Blob.prototype.arrayBuffer, window.fetch];
  Worker.prototype.postMessage = function (message: unknown) {
    void pause().then(() => post.call(this, message));
  };
  File.prototype.arrayBuffer = function () {
    return pause().then(() => read.call(this));
  };
  window.fetch = (...request) => pause().then(() => send(...request));
}

export const test = plain.extend<PerTest, Shared>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const server = await new Server().start();
      await use(server);
      await server.dispose();
    },
    { scope: "worker" },
  ],
  staticSite: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const host = await fileHost();
      await use(host.url);
      host.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page }, use) => {
    if (process.env.DELAY) await page.context().addInitScript(delayReplies, Number(process.env.DELAY));
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      const expected = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !expected) errors.push(message.text());
    });
    await use(new Explorer(page));
    plain.expect(errors).toEqual([]);
  },
  stranger: async ({ browser }, use) => {
    const profile = await browser.newContext();
    await use(new Explorer(await profile.newPage()));
    await profile.close();
  },
});
