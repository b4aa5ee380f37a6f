// A stack machine. Its cases share tails, fall through and call functions that are inlined.

enum op { PUSH = 3, POP = 9, ADD = 10, SUB = 17, GCD = 20, CLAMP = 21, SUM = 26, SCAN = 30,
          JUMP = 31, JUMP_IF = 40, SORT = 44, PRINT = 45, SHOW = 52, FIND = 57, HALT = 60 };

_Noreturn void fail(const char *why);
void print(long value);
void trace(long value);

static inline long gcd(long a, long b) {
  while (b != 0) {
    long rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

static inline long clamp(long value, long most) {
  if (value > most) {
    trace(value);
    if (most < 0)
      print(most);
    return most;
  }
  return value;
}

static inline long find(const long *values, long count, long wanted) {
  for (long i = 0; i < count; i++)
    if (values[i] == wanted)
      return i;
  return -1;
}

static inline void sort(long *values, long count) {
  for (long i = 1; i < count; i++) {
    long at = find(values, i, values[i]);
    if (at >= 0)
      trace(at);
    for (long j = i; j > 0 && values[j - 1] > values[j]; j--) {
      long moved = values[j];
      values[j] = values[j - 1];
      values[j - 1] = moved;
    }
  }
}

long run(const int *code, long *stack, long room) {
  long top = 0;
  for (int pc = 0;; pc++) {
    switch (code[pc]) {
    case PUSH:
      if (top == room)
        fail("overflow");
      stack[top++] = code[++pc];
      break;
    case POP:
      if (top == 0)
        fail("underflow");
      top--;
      break;
    case ADD:
      top--;
      stack[top - 1] += stack[top];
      break;
    case SUB:
      top--;
      stack[top - 1] -= stack[top];
      break;
    case GCD:
      top--;
      stack[top - 1] = gcd(stack[top - 1], stack[top]);
      break;
    case CLAMP:
      stack[top - 1] = clamp(stack[top - 1], room);
      stack[0] = clamp(stack[0], top);
      break;
    case SUM:
      for (long i = 1; i < top; i++)
        stack[0] += stack[i];
      break;
    case SCAN:
      for (long i = 1; i < top; i++)
        stack[i] += stack[i - 1];
      break;
    case JUMP_IF:
      if (!stack[--top])
        break;
    case JUMP:
      trace(pc);
      pc = code[pc + 1];
      break;
    case SORT:
      sort(stack, top);
      break;
    case PRINT:
    case SHOW:
      print(stack[top - 1]);
      break;
    case FIND:
      stack[top - 1] = find(stack, top - 1, stack[top - 1]);
      break;
    case HALT:
      return stack[top - 1];
    default:
      fail("unknown operation");
    }
  }
}
