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
  - gxx_impl_linux-64=16.2.0
  - llvm-tools=21.1.8
  - lld=21.1.8
  - mlir=21.1.8
  - spirv-tools=2026.4
  - glslang=16.6.0
  # To test it. The first also builds its plugin for LLVM
  - llvmdev=21.1.8
  - graphviz
  - postgresql
  - shellcheck

# The C and C++ libraries of the target picker's machines. Only their headers are kept.
target-headers:
  - sysroot_linux-64=2.39
  - sysroot_linux-aarch64=2.39
  - sysroot_linux-riscv64=2.39
  - libstdcxx-devel_linux-64=16.2.0
  - libstdcxx-devel_linux-aarch64=16.2.0

# What clang needs of the CUDA SDK. It is under NVIDIA's licence, so only the tests install it.
cuda-sdk:
  - cuda-version=12.4
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cccl
  - libcurand-dev
