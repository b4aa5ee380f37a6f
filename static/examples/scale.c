void scale(int *out, const int *k, int n) {
  for (int i = 0; i < n; i++)
    out[i] *= *k;
}
