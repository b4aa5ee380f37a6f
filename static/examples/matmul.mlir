// C += A × B, from one operation down to LLVM IR.
// Step through the passes to see each stage, or take some off the end of the flags.
func.func @matmul(%A: memref<4x8xf32> {llvm.noalias},
                  %B: memref<8x2xf32> {llvm.noalias},
                  %C: memref<4x2xf32> {llvm.noalias}) {
  linalg.matmul ins(%A, %B : memref<4x8xf32>, memref<8x2xf32>)
                outs(%C : memref<4x2xf32>)
  return
}
