struct row { char *shades; int width; };

void blend(float *a, float *b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = (a[i] + b[i]) / 2;
}

void invert(struct row *row) {
  for (int x = 0; x < row->width; x++)
    row->shades[x] = ~row->shades[x];
}

float energy(const float *wave, int n) {
  float total = 0;
  for (int i = 0; i < n; i++)
    total += wave[i] * wave[i];
  return total;
}

void smear(int *ink, int rows, int n) {
  for (; rows > 0; rows--, ink += n)
    for (int x = 1; x < n; x++)
      ink[x] += ink[x - 1] / 2;
}
