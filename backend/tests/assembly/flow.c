// Control flow of every kind that a back end lays out in its own way. It needs no header.

void note(int);
int next(void);
_Noreturn void abort(void);
_Noreturn void give_up(const char *);

const char *greeting = "a; b # c // d";
const short small = 7;
int blank[4];

static __attribute__((noinline)) _Noreturn void fail(int code) {
  note(code);
  give_up("failed");
}

int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) {
    if (values[i] < 0) continue;
    if (values[i] == 99) break;
    total += values[i] * next();
  }
  return total;
}

// Both tables' addresses are taken outside the loop.
int two_switches(const unsigned char *code) {
  for (int value = 0;; code += 2) {
    switch (code[0]) {
    case 0: return value;
    case 1: value += next(); break;
    case 2: value *= 3; break;
    case 3: note(value); break;
    case 4: value ^= next(); break;
    case 5: value -= 7; continue;
    }
    switch (code[1]) {
    case 10: note(1); break;
    case 11: value <<= 2; break;
    case 12: value |= next(); break;
    case 13: note(value + 2); break;
    case 15: value = -value; break;
    }
  }
}

// One indirect jump is a switch, and the other a tail call.
int switch_or_tail_call(int choice, int (*other)(int)) {
  switch (choice) {
  case 0: return next() + 1;
  case 1: note(4); return 2;
  case 2: return other(5);
  case 3: return next() * next();
  case 4: note(next()); return 9;
  default: return next();
  }
}

int checked(int a, int b) {
  if (a < 0) fail(1);
  if (b < 0) abort();
  if (a == b) give_up("equal");
  if (a > 100) note(a);
  if (b == 0) __builtin_unreachable();
  return a / b;
}

_Noreturn void stop(void) { __builtin_trap(); }

int nested(int rows, int columns) {
  int found = 0;
  while (rows--)
    for (int column = 0; column < columns; column++) {
      if (next() == rows) goto out;
      found += next() & 1;
    }
out:
  return found;
}

#if !defined(__NVPTX__) && !defined(__AMDGPU__)
int threaded(const unsigned char *code) {
  static void *const handlers[] = {&&add, &&show, &&stop};
  int value = 0;
  goto *handlers[*code++];
add:
  value += *code++;
  goto *handlers[*code++];
show:
  note(value);
  goto *handlers[*code++];
stop:
  return value;
}
#endif
