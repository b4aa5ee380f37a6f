struct particle {
  float mass;
  int charge, hits;
};

int collide(struct particle *p,
            float *energy, int *count) {
  *count = 0;
  *energy = 1;
  p->charge = 2;
  return p->hits;
}
