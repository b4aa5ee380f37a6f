// C++'s members, containers, templates and lambdas. See `it/advice/scenarios.rs` for the comments.
#include <cstdio>
#include <numeric>
#include <vector>
#define APART __attribute__((noinline))

namespace demo {
struct Buffer {
  unsigned char *bytes;
  int size;
  APART void invert() {
    for (int i = 0; i < size; i++) // scalar | `size` is read again | fix Read `size` and `bytes` once
      bytes[i] = ~bytes[i];
  }
};
}

struct Picture {
  std::vector<unsigned char> pixels;
  int width;
  unsigned char &at(int x, int y) { return pixels[y * width + x]; }
  void darken(int y);
};

APART void Picture::darken(int y) {
  for (int x = 0; x < width; x++) // scalar | fix Mark `this` as restrict
    at(x, y) /= 2;
}

APART void brighten(std::vector<unsigned char> &pixels) {
  for (std::size_t i = 0; i < pixels.size(); i++) // scalar | `pixels.size()` is read again | fix Read `pixels.size()` and `pixels.data()` once | fix Mark `pixels` as restrict
    pixels[i] += 3;
}

APART void growing(std::vector<unsigned char> &bytes) {
  for (std::size_t i = 0; i < bytes.size(); i++) // scalar
    if (bytes[i] == 9) bytes.push_back(1);
}

template <class T> APART T total(const std::vector<T> &all) {
  T sum = 0;
  for (T each : all) // scalar | trips one per element of `all` | fix Allow reassociation
    sum += each;
  return sum;
}

APART float by_library(const std::vector<float> &all) {
  return std::accumulate(all.begin(), all.end(), 0.f); // scalar | inlined from a library | fix Compile with `-fassociative-math
}

APART int by_lambda(const int *a, int n) {
  auto sum = [&] {
    int s = 0;
    for (int i = 0; i < n; i++) s += a[i]; // vectorized
    return s;
  };
  return sum();
}

int main() {
  std::vector<unsigned char> bytes(70);
  std::vector<float> floats(70, 3);
  std::vector<int> ints(70, 2);
  demo::Buffer buffer{bytes.data(), 60};
  buffer.invert(), brighten(bytes), growing(bytes);
  Picture picture{bytes, 35};
  picture.darken(1), bytes = picture.pixels;
  std::printf("%g %g %d\n", total(floats), by_library(floats), by_lambda(ints.data(), 70));
  for (int byte : bytes) std::printf("%d ", byte); // scalar
}
