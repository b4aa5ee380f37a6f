func.func @f(%a: memref<8xf32>, %b: memref<8xf32> {my.tag} loc("b"), %c: i1, %n: index) -> f32 {
  %spare = arith.addi %n, %n : index
  %c1 = arith.constant 1 : index
  %x = memref.load %a[%n] : memref<8xf32>
  %sum = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %x) -> f32 {
    %0 = arith.constant 2.0 : f32
    %1 = arith.mulf %acc, %0 : f32
    scf.yield %1 : f32
  }
  scf.if %c {
    %0 = arith.negf %x : f32
    memref.store %0, %b[%n] : memref<8xf32>
  }
  cf.cond_br %c, ^bb1, ^bb2(%x, %a : f32, memref<8xf32>)
^bb1:  // pred: ^bb0
  cf.cond_br %c, ^bb2(%sum, %b : f32, memref<8xf32>), ^bb2(%x, %b : f32, memref<8xf32>)
^dead:
  cf.br ^bb1
^bb2(%y: f32, %unused: memref<8xf32>):
  return %y : f32
}

func.func @g(%k: i32, %x: f32) {
  cf.switch %k : i32, [
    default: ^bb1,
    1: ^bb2(%x : f32),
    2: ^bb1
  ]
^bb1:
  return
^bb2(%y: f32):
  return
}
