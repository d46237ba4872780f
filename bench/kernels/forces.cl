kernel void forces(int count, float cutoff, global const float4* restrict atoms,
                   global const int* restrict neighbours, global float4* restrict force) {
  const int i = get_global_id(0);
  const float3 own = atoms[i].xyz;
  float3 total = 0;
  for (int k = 0; k < 32; ++k) {
    const float4 other = atoms[neighbours[k * count + i]];
    const float3 d = own - other.xyz;
    const float square = dot(d, d) + 0.25f;
    const float inverse = 1 / square, sixth = inverse * inverse * inverse;
    total += d * (square < cutoff ? other.w * inverse * sixth * (2 * sixth - 1) : 0);
  }
  force[i] = (float4)(total, 0.0f);
}
