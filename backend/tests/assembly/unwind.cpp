// Cleanups and handlers. It needs no header.

struct Lock {
  Lock();
  ~Lock();
};
struct Fault { int code; };
int work(int);
void quiet() noexcept;

int cleanup(int n) {
  Lock lock;
  int total = 0;
  for (int i = 0; i < n; i++) total += work(i);
  return total;
}

int handled(int n) {
  try {
    if (n > 3) return work(n);
    work(0);
  } catch (Fault &fault) {
    return fault.code;
  } catch (...) {
    quiet();
  }
  return 0;
}

int thrower(int n) {
  Lock outer;
  if (n < 0) throw Fault{n};
  if (work(n)) {
    Lock inner;
    work(2);
  }
  return work(3);
}
