struct Lock {
  Lock();
  ~Lock();
};

int parse(const char *text);

int parse_or(const char *text, int other) {
  try {
    Lock lock;
    return parse(text);
  } catch (int) {
    return other;
  }
}
