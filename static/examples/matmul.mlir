// C += A × B, down to LLVM IR.
//
// Each bar under the graph is a pass:
// ] steps on, and [ steps back.
// At the end, the menu that says MLIR
// over the graph has the LLVM IR.
func.func @matmul(
    %A: memref<4x8xf32> {llvm.noalias},
    %B: memref<8x2xf32> {llvm.noalias},
    %C: memref<4x2xf32> {llvm.noalias}) {
  linalg.matmul
    ins(%A, %B : memref<4x8xf32>,
                 memref<8x2xf32>)
    outs(%C : memref<4x2xf32>)
  return
}
