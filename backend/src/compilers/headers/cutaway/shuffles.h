// Shuffles of every type, over the vendor's `__shuffle_word`.
#pragma once

// A value of any size moves between lanes a word at a time.
template <bool has_mask = true, class T>
__CUTAWAY_DEVICE T __shuffle(__shuffle_kind kind, __lane_mask mask, T value, int lane, int width) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (size_t at = 0; at < sizeof(words) / 4; ++at)
    words[at] = has_mask ? __shuffle_word(kind, mask, words[at], lane, width)
                         : __shuffle_word(kind, words[at], lane, width);
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

// Unary plus promotes a narrow integer, as the choice among the SDKs' overloads does.
#define __CUTAWAY_SHUFFLE(name, kind)                                                              \
  template <class T>                                                                               \
  __CUTAWAY_DEVICE auto name##_sync(__lane_mask mask, T value, int lane, int width = warpSize)     \
      -> decltype(+value) {                                                                        \
    return __shuffle(kind, mask, +value, lane, width);                                             \
  }                                                                                                \
  template <class T>                                                                               \
  __CUTAWAY_DEVICE auto name(T value, int lane, int width = warpSize) -> decltype(+value) {        \
    return __shuffle<false>(kind, 0, +value, lane, width);                                         \
  }
__CUTAWAY_SHUFFLE(__shfl, __from_lane)
__CUTAWAY_SHUFFLE(__shfl_up, __from_below)
__CUTAWAY_SHUFFLE(__shfl_down, __from_above)
__CUTAWAY_SHUFFLE(__shfl_xor, __from_partner)
