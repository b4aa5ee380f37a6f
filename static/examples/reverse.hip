#include <hip/hip_runtime.h>

__global__ void reverse(float *data) {
  __shared__ float tile[64];
  int i = threadIdx.x;
  tile[i] = data[i];
  __syncthreads();
  data[i] = tile[63 - i];
}
