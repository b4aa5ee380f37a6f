// What the two wasm programs export. `cargo xtask web` points these names at their bindings.

/** frontend/src/lib.rs */
declare module "cutaway-frontend" {
  export default function instantiate(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function start(): void;
}

/** worker/src/lib.rs */
declare module "cutaway-worker" {
  export default function instantiate(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function answer(request: Uint8Array): Uint8Array<ArrayBuffer>;
}
