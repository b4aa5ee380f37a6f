Texture2D<float4> albedo : register(t0);
SamplerState bilinear : register(s1);

// Vulkan allows no texture in a local variable. Legalisation removes this struct.
struct Material {
  Texture2D<float4> map;
  float4 shade(float2 uv) { return map.Sample(bilinear, uv); }
};

float4 PSMain(float2 uv : TEXCOORD0) : SV_Target {
  Material material;
  material.map = albedo;
  float4 colour = material.shade(uv);
  if (colour.a < 0.5)
    discard;
  return colour;
}
