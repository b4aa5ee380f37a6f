#next = affine_map<(d0) -> (d0 + 1)>
!cell = memref<f32>
memref.global "private" @total : memref<f32> = dense<0.0>
func.func private @sink(f32)

func.func @nothing() {
  return
}

func.func @straight(%m: memref<4xf32>, %cell: !cell, %i: index, %c: i1) attributes {hot} {
  %j = affine.apply #next(%i)
  %x = memref.load %m[%j] : memref<4xf32>
  memref.store %x, %cell[] {nontemporal = true} : !cell
  %unused = arith.index_cast %i
      : index to i32
  gpu.barrier
  call @sink(%x) : (f32) -> ()
  "other.touch"(%m) {how = [1]} : (memref<4xf32>) -> tensor<f32>
  cf.cond_br %c, ^more(%x : f32), ^done
^more(%y: f32):
  memref.store %y, %cell[] : !cell loc("a.py":1:2)
  cf.br ^done
^done:
  return
}

module @inner {
  func.func @nested(%m: memref<f32>, %x: f32, %n: index, %c: i1) -> f32 {
    scf.if %c {
      memref.store %x, %m[] : memref<f32>
    } else {
      gpu.barrier
    }
    scf.forall (%t) in (%n) {
      gpu.barrier
    }
    %r = scf.while (%a = %x) : (f32) -> f32 {
      scf.condition(%c) %a : f32
    } do {
    ^bb0(%b: f32):
      scf.yield %b : f32
    }
    scf.execute_region {
      scf.yield
    }
    return %r : f32
  }
}
