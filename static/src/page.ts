// Starts the page. The app is Rust (frontend/); these modules lend it what is simpler in
// TypeScript, and frontend/src/host.rs declares them.

import instantiate, { start } from "cutaway-wasm";
import * as drafts from "./drafts.ts";
import { Editor } from "./editor.ts";
import { Engine } from "./engine.ts";
import * as browser from "./browser.ts";
import { request } from "./network.ts";
import { loadProgram, savedWorkspace, standalonePage } from "./standalone.ts";

async function main(): Promise<void> {
  // A relative <base> would move when the app changes the address.
  document.querySelector("base")?.setAttribute("href", document.baseURI);
  const { module, workerUrl } = await loadProgram();
  const engine = new Engine(module, workerUrl);
  const ask = engine.ask.bind(engine);
  const cutawayHost = { ...drafts, ...browser, Editor, ask, request, savedWorkspace, standalonePage };
  Object.assign(globalThis, { cutawayHost });
  await instantiate({ module_or_path: module });
  start();
}

const loading = document.getElementById("loading");
main().then(
  () => loading?.remove(),
  (error: unknown) => loading?.replaceChildren(`Cutaway could not start: ${String(error)}`),
);
