struct particle {
  float mass;
  int hits;
};

int collide(struct particle *p, float *energy) {
  p->hits = 0;
  *energy = 1;
  p->mass = 2;
  return p->hits;
}
