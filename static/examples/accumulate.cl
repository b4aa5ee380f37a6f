kernel void accumulate(global float *sums, global const float *gain, int n) {
  size_t me = get_global_id(0);
  for (int i = 0; i < n; i++)
    sums[me * n + i] += *gain;
}
