// What C++ adds: constructors before main, virtual calls, exceptions and the library's templates.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

struct Noisy {
  const char *name;
  Noisy(const char *name) : name(name) { std::printf("+%s ", name); }
  ~Noisy() { std::printf("-%s ", name); }
} global("global");

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  Square(int side) : side(side) {}
  int area() const override { return side * side; }
};

struct Code { int code = 7; };
struct Place { int line = 12; };
struct Failure : Code, Place { Noisy noisy{"failure"}; };
struct Worse : Failure {};

[[gnu::noinline]] void fail(int how) {
  static Noisy once("static");
  Noisy local("local");
  if (how == 0) throw 5;
  if (how == 1) throw Worse();
  if (how == 2) throw "text";
  if (how == 3) throw 2.5;
}

void pass_on(int how) try { fail(how); } catch (const Code &code) {
  std::printf("code %d ", code.code);
  throw;
}

int main() {
  for (int how = 0; how < 5; how++) try {
    pass_on(how);
  } catch (int number) {
    std::printf("int %d\n", number);
  } catch (const Place &place) {
    std::printf("line %d\n", place.line);
  } catch (const char *text) {
    std::puts(text);
  } catch (...) {
    std::puts("other");
  }
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int side : {3, 9, 1, 4}) shapes.push_back(std::make_unique<Square>(side));
  std::vector<int> areas(40);
  std::iota(areas.rbegin(), areas.rend(), 0);
  for (auto &shape : shapes) areas.push_back(shape->area());
  std::sort(areas.begin(), areas.end());
  std::function<std::optional<int>(int)> at = [&](int i) { return i < 44 ? std::optional(areas[i]) : std::nullopt; };
  std::printf("%d%s\n", *at(43), at(50) ? "?" : "!");
}
