kernel void ray_march(float scale, global float* restrict depth) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float3 direction = normalize((float3)(x * scale - 0.5f, y * scale - 0.5f, 1));
  float travelled = 0;
  for (int step = 0; step < 96; ++step) {
    const float3 at = direction * travelled, cell = at - floor(at) - 0.5f;
    const float room = fmin(sqrt(dot(cell, cell)) - 0.25f, at.y + 1);
    if (room < 0.001f || travelled > 20)
      break;
    travelled += room;
  }
  depth[y * get_global_size(0) + x] = travelled;
}
