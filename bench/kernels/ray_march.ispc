export void ray_march(uniform int first, uniform int last, uniform int side, uniform float scale,
                      uniform float depth[]) {
  for (uniform int row = first; row < last; ++row)
    foreach (column = 0 ... side) {
      const float u = column * scale - 0.5f, v = row * scale - 0.5f;
      const float dz = rsqrt(u * u + v * v + 1);
      const float dx = u * dz, dy = v * dz;
      float travelled = 0;
      for (uniform int step = 0; step < 96; ++step) {
        const float x = dx * travelled, y = dy * travelled, z = dz * travelled;
        const float a = x - floor(x) - 0.5f, b = y - floor(y) - 0.5f, c = z - floor(z) - 0.5f;
        const float room = min(sqrt(a * a + b * b + c * c) - 0.25f, y + 1);
        const bool goes_on = and(room >= 0.001f, travelled <= 20);
        if (!any(goes_on))
          break;
        travelled += select(goes_on, room, 0);
      }
      depth[row * side + column] = travelled;
    }
}
