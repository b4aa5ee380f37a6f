#include <vector>
int sum(int n) {
  std::vector<int> v;
  for (int i = 0; i < n; i++) v.push_back(i);
  int s = 0;
  for (int x : v) s += x;
  return s;
}
