// Starts the page. The app is Rust (frontend/); these modules lend it what is simpler in
// TypeScript, and frontend/src/host.rs declares them.

import { start } from "cutaway-wasm";
import * as browser from "./browser.ts";
import * as controls from "./controls.ts";
import * as drafts from "./drafts.ts";
import { Engine } from "./engine.ts";
import { fetchEditor, LateEditor } from "./late-editor.ts";
import { morph } from "./morph.ts";
import { allowLocalFiles, hasSecret, request, takeSecret } from "./network.ts";
import { isSplit, launch } from "./program.ts";
import { addressOf, compile, savedWorkspace, standalonePage } from "./standalone.ts";
import { allowGlossary, explainTerms } from "./terms.ts";

/** How long the editor waits for a first picture that is slow to come. */
const EDITOR_PATIENCE_MS = 2000;

async function main(): Promise<void> {
  takeSecret();
  // A relative <base> would move when the app changes the address.
  document.querySelector("base")?.setAttribute("href", document.baseURI);
  const program = { first: await compile("cutaway.wasm"), restUrl: await addressOf("rest.wasm") };
  const engine = new Engine(program, await addressOf("worker.js"));
  const complete = await launch(program);

  /** If this fails, the rest is fetched again when it is needed. */
  async function prefetch(): Promise<void> {
    void fetchEditor();
    allowGlossary();
    const rest = isSplit(program) && (await compile("rest.wasm").catch(() => undefined));
    if (!rest) return;
    complete(rest);
    engine.complete(rest);
  }

  const cutawayHost = {
    ...browser,
    ...controls,
    ...drafts,
    ...{ Editor: LateEditor, allowLocalFiles, hasSecret, morph, prefetch, request, savedWorkspace },
    ask: engine.ask.bind(engine),
    stopWorker: engine.stop.bind(engine, ""),
    standalonePage: standalonePage.bind(null, isSplit(program)),
  };
  Object.assign(globalThis, { cutawayHost });
  explainTerms();
  start();
  setTimeout(() => void fetchEditor(), EDITOR_PATIENCE_MS);
}

const loading = document.getElementById("loading");
main().then(
  () => loading?.remove(),
  (error: unknown) =>
    loading?.replaceChildren(
      `Cutaway could not start (${String(error)}). Reload the page; it needs a recent browser, with WebAssembly.`,
    ),
);
