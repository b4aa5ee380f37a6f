// Each function has a load that is easily given too bold an answer. One access stands on each line.

llvm.mlir.global @count(0 : i32) : i32
llvm.mlir.alias external @tally : i32 {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.global @cells(dense<0> : tensor<4xi32>) : !llvm.array<4 x i32>
llvm.mlir.alias external @synonym : i32 {
  %0 = llvm.mlir.addressof @cells : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.alias private @third_cell : i32 {
  %0 = llvm.mlir.addressof @synonym : !llvm.ptr
  %1 = llvm.getelementptr %0[2] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return %1 : !llvm.ptr
}
memref.global "private" constant @table : memref<4xindex> = dense<[1, 0, 2, 1]>

func.func @aliases_of_a_global(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %count = llvm.mlir.addressof @count : !llvm.ptr
  %tally = llvm.mlir.addressof @tally : !llvm.ptr
  %cells = llvm.mlir.addressof @cells : !llvm.ptr
  llvm.store %v, %count : i32, !llvm.ptr // first
  llvm.store %v, %tally : i32, !llvm.ptr
  llvm.store %v, %cells : i32, !llvm.ptr
  %0 = llvm.load %count : !llvm.ptr -> i32 // reads the second
  %third = llvm.mlir.addressof @third_cell : !llvm.ptr
  %same = llvm.getelementptr %cells[2] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %v, %third : i32, !llvm.ptr
  llvm.store %v, %same : i32, !llvm.ptr
  %1 = llvm.load %third : !llvm.ptr -> i32
  return
}

func.func @two_spellings_of_a_symbol(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %plain = llvm.mlir.addressof @cells : !llvm.ptr
  %escaped = llvm.mlir.addressof @"\63ells" : !llvm.ptr
  llvm.store %v, %plain : i32, !llvm.ptr
  llvm.store %v, %escaped : i32, !llvm.ptr
  %0 = llvm.load %plain : !llvm.ptr -> i32
  return
}

func.func @a_string_is_no_promise(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %cells = llvm.mlir.addressof @cells : !llvm.ptr
  %i = arith.index_cast %n : index to i64
  %one = arith.constant 1 : i64
  %low = arith.andi %i, %one : i64
  %some = llvm.getelementptr %cells[%low] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.store %v, %some : i32, !llvm.ptr
  %0 = llvm.load %cells {note = "invariant"} : !llvm.ptr -> i32
  return
}

func.func @a_transfer_down_a_column(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %w = arith.constant dense<1> : vector<2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<4x4xi32>
  memref.store %v, %m[%c1, %c0] : memref<4x4xi32>
  vector.transfer_write %w, %m[%c0, %c0] {in_bounds = [true], permutation_map = affine_map<(row, narrow) -> (row)>} : vector<2xi32>, memref<4x4xi32>
  %0 = memref.load %m[%c1, %c0] : memref<4x4xi32>
  memref.store %v, %m[%c0, %c0] : memref<4x4xi32>
  %1 = vector.transfer_read %m[%c0, %c0], %v {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : memref<4x4xi32>, vector<2xi32>
  return
}

func.func @a_store_of_one_lane(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %v, %A[%c1] : memref<64xi32>
  memref.store %v, %A[%c0] : memref<64xi32>
  %0 = vector.load %A[%c0] : memref<64xi32>, vector<2xi32>
  return
}

func.func @a_masked_store(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %w = arith.constant dense<1> : vector<2xi32>
  %c0 = arith.constant 0 : index
  %mask = arith.constant dense<[false, true]> : vector<2xi1>
  memref.store %v, %A[%c0] : memref<64xi32>
  vector.maskedstore %A[%c0], %mask, %w : memref<64xi32>, vector<2xi1>, vector<2xi32>
  %0 = memref.load %A[%c0] : memref<64xi32>
  return
}

func.func @a_vector_with_padding(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %w = arith.constant dense<1> : vector<3xi32>
  %c1 = arith.constant 1 : index
  %m = memref.alloca() {alignment = 16} : memref<3xi32>
  %whole = vector.type_cast %m : memref<3xi32> to memref<vector<3xi32>>
  memref.store %v, %m[%c1] : memref<3xi32>
  memref.store %w, %whole[] : memref<vector<3xi32>>
  %0 = memref.load %m[%c1] : memref<3xi32>
  return
}

func.func @a_chosen_buffer(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  memref.store %v, %A[%c0] : memref<64xi32>
  %either = arith.select %c, %A, %B : memref<64xi32>
  %0 = memref.load %either[%c0] : memref<64xi32>
  return
}

func.func @an_index_and_its_last_value(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xindex>
  %m = memref.alloca() : memref<4x4xi32>
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%last = %c0) -> index {
    memref.store %v, %m[%c0, %c1] : memref<4x4xi32>
    %now = scf.execute_region -> index {
      %loaded = memref.load %table[%i] : memref<4xindex>
      scf.yield %loaded : index
    }
    %0 = memref.load %m[%now, %last] : memref<4x4xi32>
    scf.yield %now : index
  }
  return
}

func.func @an_offset_that_each_iteration_loads(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xindex>
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%last = %c0) -> index {
    %now = memref.load %table[%i] : memref<4xindex>
    %from = affine.apply affine_map<(i, j) -> (i + j)>(%i, %last)
    %0 = memref.load %A[%from] : memref<64xi32>
    %to = affine.apply affine_map<(i, j) -> (i + j)>(%i, %now)
    memref.store %v, %A[%to] : memref<64xi32>
    scf.yield %now : index
  }
  return
}

func.func @views_of_bytes(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  %v = arith.constant 7 : i32
  %wide = arith.constant 7 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %bytes = memref.alloca() {alignment = 8} : memref<64xi8>
  %longs = memref.view %bytes[%c0][] : memref<64xi8> to memref<8xi64>
  %ints = memref.view %bytes[%c8][] : memref<64xi8> to memref<8xi32>
  memref.store %v, %ints[%c1] : memref<8xi32>
  memref.store %wide, %longs[%c0] : memref<8xi64>
  %0 = memref.load %ints[%c1] : memref<8xi32>
  memref.store %wide, %longs[%c1] : memref<8xi64>
  %1 = memref.load %ints[%c1] : memref<8xi32>
  return
}

func.func @the_previous_iteration(%A: memref<64xi32>, %B: memref<64xi32>, %n: index, %c: i1) {
  affine.for %i = 1 to 8 {
    %0 = affine.load %A[%i - 1] : memref<64xi32>
    affine.store %0, %A[%i] : memref<64xi32>
  }
  return
}
