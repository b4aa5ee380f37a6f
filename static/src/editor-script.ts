// The whole of editor.js, which late-editor.ts fetches.

import { Editor } from "./editor.ts";

Object.assign(globalThis, { cutawayEditor: Editor });
