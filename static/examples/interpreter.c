enum { PUSH, ADD, JUMP_IF, HALT };

int run(const char *code, int *top) {
  for (;;) {
    switch (*code++) {
    case PUSH:
      *++top = *code++;
      break;
    case ADD:
      top--;
      top[0] += top[1];
      break;
    case JUMP_IF:
      code += *top-- ? *code : 1;
      break;
    case HALT:
      return *top;
    }
  }
}
