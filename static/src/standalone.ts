// A page saved as one file holds the whole app and a workspace, each in an element of its own.
// This module writes such a page, and finds the app's parts in either kind of page.

function embedded(id: string): string | undefined {
  return document.getElementById(id)?.textContent ?? undefined;
}

async function load(name: string): Promise<Response> {
  const packed = embedded(name);
  const response = await fetch(packed ?? name);
  if (!response.ok) throw new Error(`${name} answered ${response.status}`);
  if (!packed) return response;
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
}

/** The workspace that this page was saved with, if it is a saved page. */
export function savedWorkspace(): string | undefined {
  return embedded("workspace");
}

/**
 * Compiles a program while it arrives, and tells `arrived` how many bytes have. Not every file host
 * knows the media type that this needs.
 */
export async function compile(name: string, arrived?: (bytes: number) => void): Promise<WebAssembly.Module> {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      arrived?.((bytes += chunk.length));
      output.enqueue(chunk);
    },
  });
  const body = (await load(name)).body?.pipeThrough(counter);
  return WebAssembly.compileStreaming(new Response(body, { headers: { "content-type": "application/wasm" } }));
}

/** Where one of the app's files can be fetched from. */
export async function addressOf(name: string): Promise<string> {
  if (!embedded(name)) return new URL(name, document.baseURI).href;
  return URL.createObjectURL(await (await load(name)).blob());
}

async function dataUrl(response: Response, type: string): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await response.blob()], { type }));
  await new Promise((resolve) => (reader.onloadend = resolve));
  return reader.result as string;
}

async function pack(name: string): Promise<string> {
  const gzip = (await load(name)).body?.pipeThrough(new CompressionStream("gzip"));
  return dataUrl(new Response(gzip), "application/gzip");
}

async function styleWithFonts(): Promise<string> {
  let style = await (await load("page.css")).text();
  for (const [font] of style.matchAll(/\.\/[\w-]+\.woff2/g)) {
    style = style.replace(font, await dataUrl(await load(font), "font/woff2"));
  }
  return style;
}

/** This app and `workspace`, which is JSON, as one HTML file that needs no network. */
export async function standalonePage(title: string, workspace: string): Promise<Blob> {
  const page = document.implementation.createHTMLDocument(title);
  const add = (parent: Element, tag: string, attributes: Record<string, string>, text = "") => {
    const element = parent.appendChild(page.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
  };
  const policy =
    "default-src 'none'; script-src data: blob: 'wasm-unsafe-eval'; worker-src blob:; " +
    "style-src data:; font-src data:; img-src data: blob:; connect-src data: blob:";
  const style = await dataUrl(new Response(await styleWithFonts()), "text/css;charset=utf-8");
  const script = await dataUrl(await load("page.js"), "text/javascript;charset=utf-8");
  const icon = await dataUrl(await load("icon.svg"), "image/svg+xml");

  page.documentElement.lang = "en";
  add(page.head, "meta", { "http-equiv": "Content-Security-Policy", content: policy });
  add(page.head, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
  add(page.head, "link", { rel: "icon", href: icon });
  add(page.head, "link", { rel: "stylesheet", href: style });
  add(page.body, "p", { id: "loading", class: "empty" }, "Loading Cutaway…");
  // With no `<` in it, the user's text cannot end its element.
  const inert = workspace.replaceAll("<", "\\u003c");
  add(page.body, "script", { id: "workspace", type: "application/json" }, inert);
  for (const id of ["editor.js", "glossary.js", "worker.js", "cutaway.wasm", "worker.wasm"]) {
    add(page.body, "script", { id, type: "text/plain" }, await pack(id));
  }
  add(page.body, "script", { src: script });
  // The byte-order mark declares the encoding.
  return new Blob(["\ufeff<!doctype html>", page.documentElement.outerHTML], { type: "text/html" });
}
