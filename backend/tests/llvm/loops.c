// Loops with one load of an invariant address each, which LICM can or cannot hoist.

void unknown(void);
int reads(int) __attribute__((pure));
struct buffer { int length, used; int *data; };
int limit;

void same_type(int *out, int *k, int n) { for (int i = 0; i < n; i++) out[i] = *k; }
void restricted(int *restrict out, int *k, int n) { for (int i = 0; i < n; i++) out[i] = *k; }
void other_type(float *out, int *k, int n) { for (int i = 0; i < n; i++) out[i] = *k; }
void bytes(char *out, int *k, int n) { for (int i = 0; i < n; i++) out[i] = *k; }
void twice(int *o, int *k, int n) { while (n--) { int a = *k; int b = *k; o[n] = a + b; } }
void global(int *out, int n) { for (int i = 0; i < n; i++) out[i] = limit; }
void call(int *k, int n) { int s = 0; while (n--) { s += *k; unknown(); } limit = s; }
void pure_call(int *k, int n) { int s = 0; while (n--) s += reads(*k + n); limit = s; }
void field(struct buffer *a, struct buffer *b, int n) { while (n--) a[n].used = b->length; }
void same_field(struct buffer *a, struct buffer *b, int n) { while (n--) a[n].used = b->used; }
void local(int *k, int n) { int t[64]; for (int i = 0; i < n; i++) t[i] = *k; limit = t[n / 2]; }
void fenced(float *out, int *k, int n) { while (n--) { out[n] = *k; __atomic_thread_fence(5); } }
void sometimes(int *out, int *k, int n) { while (n--) if (*k > n) out[n] = 0; }
