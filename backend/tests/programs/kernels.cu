// Kernels for CUDA and HIP.
#ifndef PADDING
#define PADDING 0
#endif
#define TILE 32

// The second tile is stored turned, so that both are read along a row.
extern "C" __global__ void multiply(const float *a, const float *b, float *c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE + PADDING];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int tile = 0; tile < n; tile += TILE) {
    left[y][x] = a[(blockIdx.y * TILE + y) * n + tile + x];
    right[x][y] = b[(tile + y) * n + blockIdx.x * TILE + x];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += left[y][k] * right[x][k];
    __syncthreads();
  }
  c[(blockIdx.y * blockDim.y + y) * n + blockIdx.x * blockDim.x + x] = sum;
}

extern "C" __global__ void strided(int *out, const int *in, int stride) {
  __shared__ int words[2048];
  words[threadIdx.x * stride] = in[threadIdx.x * stride];
  __syncthreads();
  out[threadIdx.x] = words[(31 - threadIdx.x) * stride];
}

extern "C" __global__ void reduce(int *total, const int *in, int waits) {
  __shared__ int sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int half = blockDim.x / 2; half >= 32; half /= 2) {
    if (waits == 1 || (waits == 2 && t < 64))
      __syncthreads();
    if (t < half)
      sums[t] += sums[t + half];
  }
  if (t < 32) {
    int sum = sums[t];
    for (int by = 16; by; by /= 2)
#ifdef __HIP__
      sum += __shfl_down(sum, by, 32);
#else
      sum += __shfl_down_sync(~0u, sum, by);
#endif
    if (t == 0)
      atomicAdd(total, sum);
  }
}

extern "C" __global__ void histogram(int *out, const int *in) {
  extern __shared__ int bins[];
  if (threadIdx.x < 8)
    bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1);
  __syncthreads();
  if (threadIdx.x < 8)
    out[threadIdx.x] = bins[threadIdx.x];
}
