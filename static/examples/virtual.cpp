struct Shape {
  virtual float area() const = 0;
};

struct Drawing {
  Shape **shapes;
  int count;
  float total() const;
};

float Drawing::total() const {
  float sum = 0;
  for (int i = 0; i < count; i++)
    sum += shapes[i]->area();
  return sum;
}
