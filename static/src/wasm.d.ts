/** What frontend/src/lib.rs exports. `cargo xtask web` points this name at the bindings. */
declare module "cutaway-wasm" {
  export default function instantiate(from: { module_or_path: WebAssembly.Module }): Promise<void>;
  export function initSync(from: { module: WebAssembly.Module }): void;
  export function start(): void;
  export function answer(kind: number, request: Uint8Array): Uint8Array<ArrayBuffer>;
}
