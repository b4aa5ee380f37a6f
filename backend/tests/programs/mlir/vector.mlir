// Vectors, and the loop nests of `linalg`.
memref.global "private" @grid : memref<3x4xf32> = dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0], [-1.0, -2.5, 1.0e+10, 0x3F000000]]>
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -9.0 : f32
  %grid = memref.get_global @grid : memref<3x4xf32>
  %row = vector.load %grid[%c1, %c0] : memref<3x4xf32>, vector<4xf32>
  %edge = vector.transfer_read %grid[%c2, %c2], %pad : memref<3x4xf32>, vector<2x4xf32>
  %column = vector.transfer_read %grid[%c1, %c1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<3x4xf32>, vector<4xf32>
  vector.print %edge : vector<2x4xf32>
  vector.print %column : vector<4xf32>
  %spread = vector.broadcast %pad : f32 to vector<4xf32>
  %fused = vector.fma %row, %column, %spread : vector<4xf32>
  %mixed = vector.shuffle %fused, %row [7, 0, 2, 4] : vector<4xf32>, vector<4xf32>
  %both = vector.insert %mixed, %edge[1] : vector<4xf32> into vector<2x4xf32>
  %one = vector.extract %both[1, %c2] : f32 from vector<2x4xf32>
  %changed = vector.insert %one, %both[0, %c1] : f32 into vector<2x4xf32>
  %tall = vector.shape_cast %changed : vector<2x4xf32> to vector<4x2xf32>
  vector.print %tall : vector<4x2xf32>
  %sum = vector.reduction <add>, %mixed, %pad : vector<4xf32> into f32
  %most = vector.reduction <maximumf>, %mixed : vector<4xf32> into f32
  %pair = vector.from_elements %sum, %most : vector<2xf32>
  %halves = vector.bitcast %pair : vector<2xf32> to vector<4xi16>
  vector.print %pair : vector<2xf32>
  vector.print %halves : vector<4xi16>
  %less = arith.cmpf olt, %mixed, %row : vector<4xf32>
  %chosen = arith.select %less, %mixed, %spread : vector<4xi1>, vector<4xf32>
  vector.print %less : vector<4xi1>
  vector.transfer_write %chosen, %grid[%c0, %c1] : vector<4xf32>, memref<3x4xf32>
  vector.store %pair, %grid[%c2, %c2] : memref<3x4xf32>, vector<2xf32>
  %masked = vector.maskedload %grid[%c1, %c0], %less, %spread : memref<3x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.print %masked : vector<4xf32>
  vector.maskedstore %grid[%c1, %c0], %less, %column : memref<3x4xf32>, vector<4xi1>, vector<4xf32>

  %turned = memref.alloca() : memref<4x3xf32>
  %square = memref.alloca() : memref<3x3xf32>
  linalg.transpose ins(%grid : memref<3x4xf32>) outs(%turned : memref<4x3xf32>) permutation = [1, 0]
  linalg.fill ins(%pad : f32) outs(%square : memref<3x3xf32>)
  linalg.matmul ins(%grid, %turned : memref<3x4xf32>, memref<4x3xf32>) outs(%square : memref<3x3xf32>)
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i + 1, j)>, affine_map<(i, j) -> (j, i)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%turned : memref<4x3xf32>) outs(%square : memref<3x3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %j = linalg.index 1 : index
    %narrow = arith.index_cast %j : index to i32
    %weight = arith.sitofp %narrow : i32 to f32
    %product = arith.mulf %in, %weight : f32
    %new = arith.addf %out, %product : f32
    linalg.yield %new : f32
  }
  %any = memref.cast %square : memref<3x3xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
