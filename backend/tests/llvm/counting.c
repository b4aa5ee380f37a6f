// Loops that count in different ways.

void use(long);

void down(int n) {
  for (int i = n; i > 3; i -= 2)
    use(i);
}

void triangle(long n) {
  for (long i = 0; i < n; i++)
    for (long j = i; j < n; j++)
      use(i * n + j);
}

void squares(int n) {
  for (int i = 0; i < n; i++)
    use(i * i);
}

void narrow(int n) {
  for (unsigned char c = 250; c != (unsigned char)n; c++)
    use(c);
}

void bytes(void) {
  for (unsigned char c = 0; c < 200; c++)
    use(c);
}

void odd_ones(int n) {
  for (int i = 0; i < (n & 15) + 2; i++)
    use(i & 3);
}

int search(const short *values, int n) {
  for (int i = 5; i < 2 * n; i++)
    if (!values[i])
      return i;
  return 0;
}

void until_zero(const char *text) {
  while (*text)
    use(*text++);
}
