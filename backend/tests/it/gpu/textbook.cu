// What ordinary programs use. The HIP test is the same text with the other runtime's names.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <math.h>
#include <vector>

#include <cuda_runtime.h>

using namespace std;

#define CHECK(call)                                                                                \
  if (cudaError_t error = (call))                                                                  \
  fprintf(stderr, "%s\n", cudaGetErrorString(error))

constexpr int TILE = 16;
__constant__ float weights[9];
__device__ unsigned finished;

__global__ void __launch_bounds__(256)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < n / TILE; ++tile) {
    left[threadIdx.y][threadIdx.x] = __ldg(&a[row * n + tile * TILE + threadIdx.x]);
    right[threadIdx.y][threadIdx.x] = b[(tile * TILE + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; ++k)
      sum = fmaf(left[threadIdx.y][k], right[k][threadIdx.x], sum);
    __syncthreads();
  }
  c[row * n + column] = sum * weights[0];
}

template <class T> __global__ void reduce(const T *in, T *out, int n) {
  extern __shared__ int scratch[];
  T sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += in[i];
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  scratch[threadIdx.x] = __popc(__ballot_sync(0xffffffff, sum > 0));
  if (threadIdx.x % warpSize == 0)
    atomicAdd(out, sum);
  __threadfence();
  if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
    printf("block %d is last, with %f\n", blockIdx.x, double(*out));
}

__host__ __device__ float length(float4 v) { return sqrtf(v.x * v.x + v.y * v.y); }

__global__ void mix(float4 *points, double *d, int *bins, float *f) {
  unsigned i = min(threadIdx.x, 7);
  assert(i < 8);
  float x = length(points[i]);
  points[i] = make_float4(sinf(x), std::cos(x), exp(x), __expf(x) + rsqrtf(x) + __sinf(x));
  d[i] = pow(d[i], 2) + std::log(d[i]) + fabs(d[i]) + tanh(x) + abs(x) + max(x, 0.0);
  atomicMax(&bins[0], abs(bins[i]));
  atomicCAS(&bins[1], 0, std::min(bins[2], 4));
  atomicExch(f, __shfl_xor_sync(0xffffffff, x, 1));
  int *own = new int(3);
  bins[3] = *own;
  delete own;
}

int main() {
  const int n = 256;
  vector<float> host(n * n, sqrt(2.0f));
  float *a, *b, *c, elapsed;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaMalloc(&a, n * n * sizeof(float)));
  CHECK(cudaMalloc((void **)&b, n * n * sizeof(float)));
  CHECK(cudaMallocManaged(&c, n * n * sizeof(float)));
  CHECK(cudaMemcpy(a, host.data(), n * n * sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToSymbol(weights, host.data(), sizeof weights));
  cudaStream_t stream;
  cudaEvent_t start;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&start));
  multiply<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(a, b, c, n);
  reduce<float><<<max(n / 64, 1), 64, 256, stream>>>(c, a, n * n);
  reduce<double><<<1, 64, 256>>>(nullptr, nullptr, 0);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaEventElapsedTime(&elapsed, start, start));
  cout << properties.name << ' ' << fabs(elapsed) << endl;
  CHECK(cudaFree(a));
}
