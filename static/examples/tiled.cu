// With a padding of 1, the words of a
// column are in different banks.
#ifndef PADDING
#define PADDING 0
#endif
#define TILE 32
#define WIDTH (TILE + PADDING)

// c = a times the transpose of b.
__global__ void multiply(
    float *c, const float *a,
    const float *b, int n) {
  __shared__ float as[TILE][TILE];
  __shared__ float bs[TILE][WIDTH];
  int x = threadIdx.x, y = threadIdx.y;
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  float sum = 0;
  for (int t = 0; t < n; t += TILE) {
    as[y][x] = a[(top + y) * n + t + x];
    bs[y][x] = b[(left + y) * n + t + x];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += as[y][k] * bs[x][k];
    __syncthreads();
  }
  c[(top + y) * n + left + x] = sum;
}
