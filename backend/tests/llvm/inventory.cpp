// Everyday C++: containers, virtual calls, exceptions, atomics and inlined restrict parameters.

#include <atomic>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

struct Item {
  virtual ~Item() = default;
  virtual long price(int count) const { return base * count; }
  long base = 0;
  int stock[4] = {};
  float weight = 0;
  char code[12] = {};
};

std::atomic<int> orders;
static int histogram[64];

static void add(float *__restrict to, const float *__restrict from, int n) {
  for (int i = 0; i < n; i++) to[i] += from[i];
}

long order(std::map<std::string, Item *> &shelf, const std::string &name, int count) {
  auto found = shelf.find(name);
  if (found == shelf.end()) throw std::out_of_range("no " + name);
  Item *item = found->second;
  for (int &stock : item->stock) {
    int taken = stock < count ? stock : count;
    stock -= taken;
    histogram[taken & 63]++;
  }
  orders.fetch_add(1, std::memory_order_release);
  std::memcpy(item->code, name.data(), 8);
  return item->price(count) + item->base;
}

float weigh(const std::vector<Item> &items, float *totals, int days) {
  std::vector<float> weights;
  for (const Item &item : items) weights.push_back(item.weight * item.stock[0]);
  for (int day = 1; day < days; day++) add(totals + day * 8, weights.data(), 8);
  return weights.empty() ? *totals : weights.back() + totals[1];
}
