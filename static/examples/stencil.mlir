// Each iteration reads what the one before it wrote.
func.func @smooth(%a: memref<64x64xf32>, %weight: memref<f32> {llvm.noalias}, %clamp: i1) {
  affine.for %i = 0 to 64 {
    affine.for %j = 1 to 64 {
      %w = affine.load %weight[] : memref<f32>
      %left = affine.load %a[%i, %j - 1] : memref<64x64xf32>
      %scaled = arith.mulf %left, %w : f32
      %new = scf.if %clamp -> f32 {
        %low = arith.minimumf %scaled, %w : f32
        scf.yield %low : f32
      } else {
        scf.yield %scaled : f32
      }
      affine.store %new, %a[%i, %j] : memref<64x64xf32>
    }
  }
  return
}
