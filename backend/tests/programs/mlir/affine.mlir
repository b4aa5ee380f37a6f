// Maps, sets and loops of `affine`.
#start = affine_map<(d0) -> (d0 - 2, -3)>
#end = affine_map<(d0)[s0] -> (d0 + 3, s0)>
#band = affine_set<(i, j)[n] : (i - j >= 0, i + j <= n, (i + j) mod 2 == 0)>
func.func private @printMemrefI64(memref<*xi64>)

func.func @main() {
  %n = arith.constant 5 : index
  %grid = memref.alloc() : memref<4x6xi64>
  affine.for %i = -7 to 8 step 2 {
    %down = affine.apply affine_map<(d0) -> (d0 floordiv 3)>(%i)
    %up = affine.apply affine_map<(d0) -> (d0 ceildiv 3)>(%i)
    %rest = affine.apply affine_map<(d0)[s0] -> (-d0 mod 4 + s0 * 2 - (d0 - 1) * -3)>(%i)[%n]
    %least = affine.min #end(%i)[%n]
    %most = affine.max #start(%i)
    %digits:3 = affine.delinearize_index %i into (2, %n) : index, index, index
    %mixed = affine.linearize_index [%digits#2, %digits#0, %digits#1] by (9, %n, 7) : index
    vector.print %mixed : index punctuation <comma>
    vector.print %down : index punctuation <comma>
    vector.print %up : index punctuation <comma>
    vector.print %rest : index punctuation <comma>
    vector.print %least : index punctuation <comma>
    vector.print %most : index
  }
  affine.for %i = 0 to 4 {
    %first = arith.constant 100 : i64
    %sum = affine.for %j = max #start(%i) to min #end(%i)[%n] iter_args(%so_far = %first) -> i64 {
      %term = arith.index_cast %j : index to i64
      %next = arith.addi %so_far, %term : i64
      affine.yield %next : i64
    }
    affine.for %j = 0 to 6 {
      %value = affine.if #band(%i, %j)[%n] -> i64 {
        affine.yield %sum : i64
      } else {
        %place = arith.index_cast %j : index to i64
        affine.yield %place : i64
      }
      affine.store %value, %grid[3 - %i, (%j + symbol(%n)) mod 6] : memref<4x6xi64>
    }
  }
  affine.for %j = 1 to %n {
    %row = affine.vector_load %grid[%j floordiv 2, %j] : memref<4x6xi64>, vector<2xi64>
    affine.vector_store %row, %grid[3, %j - 1] : memref<4x6xi64>, vector<2xi64>
  }
  %all:2 = affine.parallel (%i, %j) = (0, max(1, symbol(%n) - 3)) to (4, min(6, symbol(%n))) step (1, 2) reduce ("addi", "ori") -> (i64, i64) {
    %x = affine.load %grid[%i, %j] : memref<4x6xi64>
    affine.yield %x, %x : i64, i64
  }
  vector.print %all#0 : i64
  vector.print %all#1 : i64
  %any = memref.cast %grid : memref<4x6xi64> to memref<*xi64>
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  memref.dealloc %grid : memref<4x6xi64>
  return
}
