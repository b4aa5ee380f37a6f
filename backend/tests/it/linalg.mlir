// Each kind of named operation, and each conversion between elements.
!f = memref<4x4xf32>
!h = memref<4x4xf16>
!b = memref<4x4xi8>
!i = memref<4x4xi32>
!p = memref<4x4xi1>
!z = memref<4x4xcomplex<f32>>
!v = memref<4xf32>
!s = memref<f32>
!n = i32
!x = f64
!image = memref<1x4x1xi8>
!window = memref<1xi8>
!kernel = memref<1x1x1xi8>
!map = memref<1x4x1xi32>

func.func @named(
  %f: !f,
  %h: !h,
  %b: !b,
  %i: !i,
  %p: !p,
  %z: !z,
  %v: !v,
  %s: !s,
  %n: !n,
  %x: !x,
  %image: !image,
  %window: !window,
  %kernel: !kernel,
  %map: !map
) {
  linalg.matmul ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.matmul ins(%h, %b : !h, !b) outs(%f : !f)
  linalg.matmul ins(%b, %f : !b, !f) outs(%i : !i)
  linalg.matmul ins(%p, %p : !p, !p) outs(%p : !p)
  linalg.matmul ins(%z, %z : !z, !z) outs(%z : !z)
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%b, %b : !b, !b) outs(%i : !i)
  linalg.quantized_matmul ins(%b, %b, %n, %n : !b, !b, !n, !n) outs(%i : !i)
  linalg.matvec ins(%f, %v : !f, !v) outs(%v : !v)
  linalg.dot ins(%v, %v : !v, !v) outs(%s : !s)
  linalg.conv_1d_nwc_wcf ins(%image, %kernel : !image, !kernel) outs(%map : !map)
  linalg.pooling_nwc_sum ins(%image, %window : !image, !window) outs(%map : !map)
  linalg.pooling_nwc_max ins(%image, %window : !image, !window) outs(%map : !map)
  linalg.pooling_nwc_min_unsigned ins(%image, %window : !image, !window) outs(%map : !map)
  linalg.fill ins(%x : !x) outs(%f : !f)
  linalg.fill ins(%n : !n) outs(%b : !b)
  linalg.copy ins(%f : !f) outs(%f : !f)
  linalg.transpose ins(%f : !f) outs(%f : !f) permutation = [1, 0]
  linalg.broadcast ins(%v : !v) outs(%f : !f) dimensions = [0]
  linalg.map { arith.subf } ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.reduce { arith.addf } ins(%f : !f) outs(%v : !v) dimensions = [1]
  linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%i, %i : !i, !i) outs(%i : !i)
  linalg.select ins(%p, %f, %f : !p, !f, !f) outs(%f : !f)
  linalg.exp ins(%f : !f) outs(%f : !f)
  linalg.log ins(%f : !f) outs(%f : !f)
  linalg.abs ins(%f : !f) outs(%f : !f)
  linalg.ceil ins(%f : !f) outs(%f : !f)
  linalg.floor ins(%f : !f) outs(%f : !f)
  linalg.negf ins(%f : !f) outs(%f : !f)
  linalg.reciprocal ins(%f : !f) outs(%f : !f)
  linalg.round ins(%f : !f) outs(%f : !f)
  linalg.sqrt ins(%f : !f) outs(%f : !f)
  linalg.rsqrt ins(%f : !f) outs(%f : !f)
  linalg.square ins(%f : !f) outs(%f : !f)
  linalg.tanh ins(%f : !f) outs(%f : !f)
  linalg.erf ins(%f : !f) outs(%f : !f)
  linalg.add ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.sub ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.mul ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.div ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.max ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.min ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.powf ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.sub ins(%i, %i : !i, !i) outs(%i : !i)
  linalg.div ins(%i, %i : !i, !i) outs(%i : !i)
  linalg.div_unsigned ins(%i, %i : !i, !i) outs(%i : !i)
  linalg.max ins(%i, %i : !i, !i) outs(%i : !i)
  linalg.min ins(%i, %i : !i, !i) outs(%i : !i)
  return
}
