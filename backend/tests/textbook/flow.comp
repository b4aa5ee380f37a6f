#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int values[]; };

void main() {
  bool tracing = false, found = false;
  int scale = 2 * 3, sum = 0, i = 0, best = values[0];
  while (!found && i < 8) {
    int value = values[i];
    if (tracing || scale != 6)
      scale = value;
    if (!tracing && value > best)
      best = value;
    switch (value % 4) {
    case 0: sum += scale; break;
    case 1: sum -= best; // falls through
    case 2: found = sum > 40; break;
    }
    i++;
  }
  values[0] = sum + best;
  values[1] = scale * 7;
}
