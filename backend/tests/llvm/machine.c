// Switches, computed gotos, volatile and constant memory, assembly, and a name that needs quotes.

struct machine { int stack[8]; int top; float scale; volatile int port; };
static const int weights[4] = {3, 1, 4, 1};
int peek(const int *) __attribute__((pure));
void trap(void) __attribute__((noreturn));

int step(struct machine *m, const unsigned char *code, int n) {
  while (n--) {
    switch (*code++) {
    case 0: case 5: case 9: break;
    case 1: m->stack[m->top++ & 7] = weights[*code & 3]; break;
    case 2: m->scale *= 2; continue;
    case 3: m->top = m->port; break;
    case 4: m->port = peek(m->stack); break;
    default: trap();
    }
    m->stack[0]++;
  }
  return m->top + (int)m->scale;
}

int threaded(int *restrict cell, const char *code) {
  static void *const labels[] = {&&add, &&clear, &&done};
  goto *labels[*code++];
add:
  ++*cell;
  goto *labels[*code++];
clear:
  *cell = 0;
  __asm__ volatile("" ::: "memory");
  goto *labels[*code++];
done:
  return *cell;
}

int copy(struct machine *to, struct machine *from) __asm__("copy \"all\": é");
int copy(struct machine *to, struct machine *from) {
  struct machine held = *from;
  held.top = step(&held, (const unsigned char *)to, 1);
  *to = held;
  return from->top;
}
