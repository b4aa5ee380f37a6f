// Loops that are written in the standard library, and in a template.

#include <algorithm>
#include <numeric>
#include <vector>

int total(const std::vector<int> &values) {
  return std::accumulate(values.begin(), values.end(), 0);
}

void halve(std::vector<float> &values) {
  for (float &value : values)
    value /= 2;
}

template <class T> static void negate(T *values, long n) {
  for (long i = 0; i < n; i++)
    values[i] = -values[i];
}

void both(short *narrow, double *wide, long n) {
  negate(narrow, n);
  negate(wide, n);
}
