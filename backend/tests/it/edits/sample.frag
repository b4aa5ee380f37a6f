#version 450
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler smoothly;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

vec4 fetch(vec2 at) {
  return texture(sampler2D(picture, smoothly), at * 0.5);
}

void main() {
  colour = vec4(0);
  for (int i = 0; i < 2; ++i) {
    if (place.x > 0.5) colour += fetch(place);
  }
}
