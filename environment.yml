# The pinned toolchain. `./run` installs it into the user's cache folder.
channels:
  - conda-forge
dependencies:
  # To build Cutaway
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - binaryen
  - nodejs=22
  # The compilers that it runs
  - clang=21.1.8
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - llvm-tools=21.1.8
  - lld=21.1.8
  - mlir=21.1.8
  - spirv-tools=2026.4
  - glslang=16.6.0
  # To test it
  - llvmdev=21.1.8
  - graphviz
  - postgresql
  - shellcheck
