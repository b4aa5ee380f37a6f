// Reductions over a tile of CUDA's cooperative groups.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

// Each operator, with the instruction that reduces a word by it from sm_80 on.
#define __CUTAWAY_REDUCTION(name, result, instruction)                                             \
  template <class T> struct name {                                                                 \
    __CUTAWAY_DEVICE_METHOD T operator()(T x, T y) const { return result; }                        \
    __CUTAWAY_DEVICE T __at_once(__lane_mask lanes, T x) {                                         \
      return __reduce_##instruction##_sync(lanes, x);                                              \
    }                                                                                              \
  };
__CUTAWAY_REDUCTION(plus, x + y, add)
__CUTAWAY_REDUCTION(less, y < x ? y : x, min)
__CUTAWAY_REDUCTION(greater, x < y ? y : x, max)
__CUTAWAY_REDUCTION(bit_and, x &y, and)
__CUTAWAY_REDUCTION(bit_or, x | y, or)
__CUTAWAY_REDUCTION(bit_xor, x ^ y, xor)

template <unsigned Size, class Parent, class T, class Operator>
__CUTAWAY_DEVICE T __reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator op,
                            long) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2)
    value = op(value, tile.shfl_xor(value, distance));
  return value;
}

#if __CUDA_ARCH__ >= 800
template <unsigned Size, class Parent, class T, template <class> class Operator,
          class = typename __only_if<__is_integral(T) && sizeof(T) == 4, T>::type>
__CUTAWAY_DEVICE auto __reduce(const thread_block_tile<Size, Parent> &, T value, Operator<T> op,
                               int) -> decltype(op.__at_once(0, value)) {
  return op.__at_once(__lanes(Size), value);
}
#endif

// The last argument prefers the single instruction, where there is one.
template <class Tile, class T, class Operator>
__CUTAWAY_DEVICE T reduce(const Tile &tile, T value, Operator op) {
  return __reduce(tile, value, op, 0);
}

} // namespace cooperative_groups
