// What kernels for machine learning use. The HIP test is the same text with the other names.
#include <cfloat>
#include <chrono>
#include <complex>
#include <cstdint>
#include <limits>
#include <random>

#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace cg = cooperative_groups;

__device__ float group_sum(cg::thread_group group, float *scratch, float value) {
  unsigned rank = group.thread_rank();
  for (unsigned step = group.size() / 2; step > 0; step /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < step)
      value += scratch[rank + step];
    group.sync();
  }
  return value;
}

template <unsigned Size> __device__ float tile_max(cg::thread_block_tile<Size> tile, float value) {
  for (int step = tile.size() / 2; step > 0; step /= 2)
    value = max(value, tile.shfl_xor(value, step));
  return value;
}

__global__ void log_softmax(const half *__restrict__ in, half *out, int n, long *cycles) {
  extern __shared__ float scratch[];
  clock_t start = clock();
  cg::thread_block block = cg::this_thread_block();
  float most = -INFINITY, sum = 0;
  for (int i = block.thread_rank(); i < n; i += block.size())
    most = fmaxf(most, isnan(float(in[i])) ? -FLT_MAX : __half2float(in[i]));
  most = tile_max<32>(cg::tiled_partition<32>(block), most);
  for (int i = block.thread_rank(); i < n; i += block.size())
    sum += __expf(float(in[i]) - most);
  sum = group_sum(block, scratch, sum) + group_sum(cg::tiled_partition(block, 16), scratch, 0);
  cg::sync(block);
  out[cg::this_grid().thread_rank()] = in[threadIdx.x] - half(most + logf(sum));
  *cycles = clock() - start;
}

__host__ __device__ float gelu(float x, int n) {
  return 0.5 * x * (1 + tanh(M_2_SQRTPI * M_SQRT1_2 * (x + 0.044715 * pow(x, 3)))) * rsqrtf(n) +
         exp(-n) + std::fmax(x, 0) + std::isinf(x);
}

__global__ void layer(half2 *pairs, __nv_bfloat16 *brains, int8_t *bytes, int n) {
  __shared__ half staged[64];
  volatile half *partial = staged;
  half scale = 0.5f;
  partial[threadIdx.x] = hexp(pairs[0].x) / scale;
  scale += half(partial[1]);
  pairs[1] = pairs[2] * __half2half2(scale) + make_half2(1, pairs[3].y);
  float2 both = __half22float2(pairs[4]);
  brains[0] = brains[1] * __float2bfloat16(gelu(both.x, n));
  float limit = std::numeric_limits<int8_t>::max();
  bytes[0] = scale > half(0) ? __float2int_rn(limit * __saturatef(both.y)) : lroundf(both.x);
}

int main() {
  std::mt19937 random(clock());
  half one = __float2half(gelu(std::normal_distribution<float>()(random), 2)), *device;
  cudaMalloc(&device, sizeof one);
  cudaFuncSetAttribute(log_softmax, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 16);
  log_softmax<<<1, 64, 1 << 16>>>(device, device, 1, nullptr);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, log_softmax);
  cudaFuncSetCacheConfig(log_softmax, cudaFuncCachePreferShared);
  cudaHostRegister(&one, sizeof one, cudaHostRegisterDefault);
  cudaMemAdvise(device, sizeof one, cudaMemAdviseSetReadMostly, 0);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, attributes.localSizeBytes);
  return std::isnan(__half2float(one));
}
