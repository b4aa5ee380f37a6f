__global__ void twice(float *x, int n) {
  int i = threadIdx.x;
  if (i < n) x[i] *= 2;
}

void run(float *x) {
  twice<<<1, 32>>>(x, 32);
}
