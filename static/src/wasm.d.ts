/** What frontend/src/lib.rs exports. `cargo xtask web` points this name at the bindings. */
declare module "cutaway-wasm" {
  /** What the wasm imports. */
  export function imports(): WebAssembly.Imports;
  /** Makes the functions below call this instance. */
  export function adopt(instance: WebAssembly.Instance, module: WebAssembly.Module): void;
  export function start(): void;
  export function answer(kind: number, request: Uint8Array): Uint8Array<ArrayBuffer>;
}
