// Cooperative groups: a thread block, its tiles up to the size of a warp, and ranks in the grid.
#pragma once

namespace cooperative_groups {

// The lanes of this thread's tile, where a warp is cut into tiles of a power of two.
__CUTAWAY_DEVICE unsigned __first_lane(unsigned size) {
  return size == warpSize ? 0 : __lane_id() & -size;
}
__CUTAWAY_DEVICE __lane_mask __lanes(unsigned size) {
  return ~__lane_mask(0) >> (8 * sizeof(__lane_mask) - size) << __first_lane(size);
}

__CUTAWAY_DEVICE unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__CUTAWAY_DEVICE unsigned __rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// A block or a tile, where the type does not say which.
class thread_group {
  unsigned __tile_size; // It is 0 for a whole block.

public:
  __CUTAWAY_DEVICE_METHOD explicit thread_group(unsigned tile_size) : __tile_size(tile_size) {}
  __CUTAWAY_DEVICE_METHOD unsigned long long size() const {
    return __tile_size ? __tile_size : __block_size();
  }
  __CUTAWAY_DEVICE_METHOD unsigned long long num_threads() const { return size(); }
  __CUTAWAY_DEVICE_METHOD unsigned long long thread_rank() const {
    return __rank_in_block() & (__tile_size - 1);
  }
  __CUTAWAY_DEVICE_METHOD void sync() const {
    if (__tile_size)
      __CUTAWAY_LANES_BARRIER(__lanes(__tile_size));
    else
      __CUTAWAY_BLOCK_BARRIER();
  }
};

struct thread_block : thread_group {
  __CUTAWAY_DEVICE_METHOD thread_block() : thread_group(0) {}
  __CUTAWAY_DEVICE unsigned size() { return __block_size(); }
  __CUTAWAY_DEVICE unsigned num_threads() { return size(); }
  __CUTAWAY_DEVICE unsigned thread_rank() { return __rank_in_block(); }
  __CUTAWAY_DEVICE dim3 group_index() { return blockIdx; }
  __CUTAWAY_DEVICE dim3 thread_index() { return threadIdx; }
  __CUTAWAY_DEVICE dim3 group_dim() { return blockDim; }
  __CUTAWAY_DEVICE dim3 dim_threads() { return blockDim; }
  __CUTAWAY_DEVICE void sync() { __CUTAWAY_BLOCK_BARRIER(); }
};

#define __CUTAWAY_TILE_SHUFFLE(name, kind)                                                         \
  template <class T> __CUTAWAY_DEVICE T name(T value, int lane) {                                  \
    return __shuffle(kind, __lanes(Size), value, lane, Size);                                      \
  }

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
  static_assert(Size <= 8 * sizeof(__lane_mask) && (Size & (Size - 1)) == 0,
                "without an SDK, a tile's size is a power of two, and a warp's at most");
  unsigned __rank_in_parent, __parent_size;

public:
  __CUTAWAY_DEVICE_METHOD thread_block_tile(unsigned rank_in_parent, unsigned parent_size)
      : thread_group(Size), __rank_in_parent(rank_in_parent), __parent_size(parent_size) {}
  template <class Other>
  __CUTAWAY_DEVICE_METHOD thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : thread_block_tile(tile.meta_group_rank() * Size, tile.meta_group_size() * Size) {}

  __CUTAWAY_DEVICE constexpr unsigned size() { return Size; }
  __CUTAWAY_DEVICE constexpr unsigned num_threads() { return Size; }
  __CUTAWAY_DEVICE unsigned thread_rank() { return __rank_in_block() % Size; }
  __CUTAWAY_DEVICE_METHOD unsigned meta_group_rank() const { return __rank_in_parent / Size; }
  __CUTAWAY_DEVICE_METHOD unsigned meta_group_size() const {
    return (__parent_size + Size - 1) / Size;
  }
  __CUTAWAY_DEVICE void sync() { __CUTAWAY_LANES_BARRIER(__lanes(Size)); }

  __CUTAWAY_TILE_SHUFFLE(shfl, __from_lane)
  __CUTAWAY_TILE_SHUFFLE(shfl_up, __from_below)
  __CUTAWAY_TILE_SHUFFLE(shfl_down, __from_above)
  __CUTAWAY_TILE_SHUFFLE(shfl_xor, __from_partner)
  __CUTAWAY_DEVICE int any(int vote) { return __ballot_sync(__lanes(Size), vote) != 0; }
  __CUTAWAY_DEVICE int all(int vote) { return __ballot_sync(__lanes(Size), vote) == __lanes(Size); }
  __CUTAWAY_DEVICE __lane_mask ballot(int vote) {
    return __ballot_sync(__lanes(Size), vote) >> __first_lane(Size);
  }
};

// It has no `sync`, which needs memory that only the vendor's runtime sets up.
struct grid_group {
  typedef unsigned long long Count;
  __CUTAWAY_DEVICE Count num_blocks() { return Count(gridDim.y * gridDim.z) * gridDim.x; }
  __CUTAWAY_DEVICE Count block_rank() {
    return (Count(blockIdx.z * gridDim.y) + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __CUTAWAY_DEVICE Count size() { return num_blocks() * __block_size(); }
  __CUTAWAY_DEVICE Count num_threads() { return size(); }
  __CUTAWAY_DEVICE Count thread_rank() { return block_rank() * __block_size() + __rank_in_block(); }
  __CUTAWAY_DEVICE dim3 block_index() { return blockIdx; }
  __CUTAWAY_DEVICE dim3 dim_blocks() { return gridDim; }
};

__CUTAWAY_DEVICE thread_block this_thread_block() { return {}; }
__CUTAWAY_DEVICE grid_group this_grid() { return {}; }

template <unsigned Size, class Parent>
__CUTAWAY_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {unsigned(parent.thread_rank()), unsigned(parent.size())};
}
__CUTAWAY_DEVICE thread_group tiled_partition(const thread_group &, unsigned size) {
  return thread_group(size);
}

template <class Group> __CUTAWAY_DEVICE void sync(const Group &group) { group.sync(); }

} // namespace cooperative_groups
