// Starts the page. The app is Rust (frontend/); these modules lend it what is simpler in
// TypeScript, and frontend/src/host.rs declares them.

import instantiate, { start } from "cutaway-frontend";
import * as browser from "./browser.ts";
import * as controls from "./controls.ts";
import * as drafts from "./drafts.ts";
import { Engine } from "./engine.ts";
import { fetchEditor, LateEditor } from "./late-editor.ts";
import { morph } from "./morph.ts";
import { hasSecret, request, takeSecret } from "./network.ts";
import { compile, savedWorkspace, standalonePage } from "./standalone.ts";
import { allowGlossary, explainTerms } from "./terms.ts";

/** How long the editor waits for a first picture that is slow to come. */
const EDITOR_PATIENCE_MS = 2000;

/** The size of cutaway.wasm, which static/bundle.ts fills in. */
declare const PAGE_PROGRAM_BYTES: number;

/**
 * The page's program has the network to itself until this much of it has come. The worker's follows
 * with no pause, and arrives while the page asks the server for code.
 */
const WORKER_STARTS_AT = 0.7;

async function main(): Promise<void> {
  takeSecret();
  // A relative <base> would move when the app changes the address.
  document.querySelector("base")?.setAttribute("href", document.baseURI);
  const engine = new Engine();
  const program = await compile("cutaway.wasm", (bytes) => {
    if (bytes >= PAGE_PROGRAM_BYTES * WORKER_STARTS_AT) engine.prepare();
  });

  /** Fetches what the first picture does without. */
  function prefetch(): void {
    void fetchEditor();
    allowGlossary();
  }

  const cutawayHost = {
    ...browser,
    ...controls,
    ...drafts,
    ...{ Editor: LateEditor, hasSecret, morph, prefetch, request, savedWorkspace },
    ask: engine.ask.bind(engine),
    stopWorker: engine.stop.bind(engine, "it was stopped"),
    standalonePage,
  };
  Object.assign(globalThis, { cutawayHost });
  await instantiate({ module_or_path: program });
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
