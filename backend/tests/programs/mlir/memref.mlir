// Allocations, globals, and views of them.
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, -2, 3], [4, 5, -6]]>
memref.global "private" constant @bytes : memref<2xi32> = dense<"0x01000000FEFFFFFF">
memref.global "private" @ones : memref<4xf32> = dense<1.500000e+00> {alignment = 64 : i64}
memref.global "private" @blank : memref<i32> = uninitialized
func.func private @printMemrefI32(memref<*xi32>)
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @show(%m: !any) {
  %unranked = memref.cast %m : !any to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}

func.func @counting(%n: index) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = arith.index_cast %i : index to i32
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return %m : memref<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c24 = arith.constant 24 : index
  %seven = arith.constant 7 : i32
  %flat = call @counting(%c24) : (index) -> memref<?xi32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [%c4, 6] : memref<?xi32> into memref<?x6xi32>
  %part = memref.subview %rows[%c1, 0] [2, 3] [%c2, 2] : memref<?x6xi32> to memref<2x3xi32, strided<[?, 2], offset: ?>>
  %a = memref.cast %part : memref<2x3xi32, strided<[?, 2], offset: ?>> to !any
  call @show(%a) : (!any) -> ()
  %b = memref.transpose %a (i, j) -> (j, i) : !any to !any
  call @show(%b) : (!any) -> ()
  %table = memref.get_global @table : memref<2x3xi32>
  memref.copy %table, %part : memref<2x3xi32> to memref<2x3xi32, strided<[?, 2], offset: ?>>
  %c = memref.reinterpret_cast %flat to offset: [%c4], sizes: [3, %c4], strides: [7, 1] : memref<?xi32> to memref<3x?xi32, strided<[7, 1], offset: ?>>
  %d = memref.cast %c : memref<3x?xi32, strided<[7, 1], offset: ?>> to !any
  call @show(%d) : (!any) -> ()
  %column = memref.subview %rows[0, 2] [4, 1] [1, 1] : memref<?x6xi32> to memref<4xi32, strided<[6], offset: 2>>
  %x = memref.load %column[%c1] : memref<4xi32, strided<[6], offset: 2>>
  vector.print %x : i32
  %cube = memref.expand_shape %rows [[0], [1, 2]] output_shape [%c4, 1, 6] : memref<?x6xi32> into memref<?x1x6xi32>
  %slab = memref.subview %cube[1, 0, 1] [1, 1, 4] [1, 1, 1] : memref<?x1x6xi32> to memref<1x4xi32, strided<[6, 1], offset: 7>>
  %y = memref.load %slab[%c0, %c1] : memref<1x4xi32, strided<[6, 1], offset: 7>>
  vector.print %y : i32
  %again = memref.collapse_shape %rows [[0, 1]] : memref<?x6xi32> into memref<?xi32>
  %length = memref.dim %again, %c0 : memref<?xi32>
  vector.print %length : index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %b : !any -> memref<i32>, index, index, index, index, index
  vector.print %offset : index
  vector.print %sizes#0 : index
  vector.print %strides#1 : index
  %old = memref.atomic_rmw addi %seven, %again[%c4] : (i32, memref<?xi32>) -> i32
  %older = memref.atomic_rmw mins %seven, %again[%c4] : (i32, memref<?xi32>) -> i32
  %oldest = memref.generic_atomic_rmw %again[%c4] : memref<?xi32> {
  ^bb0(%now: i32):
    %square = arith.muli %now, %now : i32
    memref.atomic_yield %square : i32
  }
  %new = memref.load %flat[%c4] : memref<?xi32>
  vector.print %old : i32
  vector.print %older : i32
  vector.print %oldest : i32
  vector.print %new : i32
  %space = memref.alloca() {alignment = 8} : memref<16xi8>
  %words = memref.view %space[%c4][%c2] : memref<16xi8> to memref<?xi32>
  %bytes = memref.get_global @bytes : memref<2xi32>
  memref.copy %bytes, %words : memref<2xi32> to memref<?xi32>
  %c8 = arith.constant 8 : index
  %byte = memref.load %space[%c8] : memref<16xi8>
  vector.print %byte : i8
  %blank = memref.get_global @blank : memref<i32>
  memref.store %seven, %blank[] : memref<i32>
  %z = memref.load %blank[] : memref<i32>
  vector.print %z : i32
  %ones = memref.get_global @ones : memref<4xf32>
  %kept = memref.alloca_scope -> f32 {
    %copy = memref.alloca() : memref<4xf32>
    memref.copy %ones, %copy : memref<4xf32> to memref<4xf32>
    %one = memref.load %copy[%c2] : memref<4xf32>
    memref.alloca_scope.return %one : f32
  }
  vector.print %kept : f32
  memref.dealloc %flat : memref<?xi32>
  return
}
