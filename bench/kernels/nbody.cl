kernel void nbody(int count, float softening, global const float4* restrict bodies,
                  global float4* restrict acceleration) {
  const size_t i = get_global_id(0);
  const float4 body = bodies[i];
  float3 total = 0;
  for (int j = 0; j < count; ++j) {
    const float4 other = bodies[j];
    const float3 d = other.xyz - body.xyz;
    const float inverse = rsqrt(dot(d, d) + softening);
    total += d * (other.w * inverse * inverse * inverse);
  }
  acceleration[i] = (float4)(total, 0.0f);
}
