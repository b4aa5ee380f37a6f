// Structs, tables, pointers, loops and library functions. No thread depends on another.
typedef struct { char tag; float weight; long count; } Item;
constant int primes[5] = {2, 3, 5, 7, 11};

float weigh(Item item) {
  item.count += item.tag;
  return item.weight * item.count;
}

kernel void mixed(global const float *in, global float *out, global int *total, int n) {
  int me = get_global_id(0);
  global float *mine = out + 8 * me;
  Item item = {-3, in[me], primes[me % 5]};
  mine[0] = weigh(item) + item.count;
  int counts[4] = {0};
  for (int i = 0; i < n + me; i++)
    counts[i * me & 3] += i;
  mine[1] = counts[0] - 2 * counts[me & 3];
  switch (me) {
  case 1: mine[2] = sqrt(in[n]); break;
  case 4: mine[2] = pow(in[3], 1.5f); break;
  case 5: mine[2] = fmod(-in[9], 4.0f); break;
  default: mine[2] = min(me, n) / -2;
  }
  float4 four = vload4(me, in);
  mine[3] = dot(four, four.wzyx);
  uint bits = 0x9e3779b9u * me;
  mine[4] = popcount(bits) + rotate(bits, 7u) % 100 + mul_hi(bits, 1000u);
  mine[5] = (short)bits >> 3;
  mine[6] = (int)(in[me] * -2.6f);
  atomic_add(total, me * n);
}
