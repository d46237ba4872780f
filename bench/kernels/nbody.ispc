export void nbody(uniform int first, uniform int last, uniform int count, uniform float softening,
                  const uniform float bodies[], uniform float acceleration[]) {
  foreach (i = first ... last) {
    const float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2];
    float ax = 0, ay = 0, az = 0;
    for (uniform int j = 0; j < count; ++j) {
      const uniform float* uniform other = bodies + 4 * j;
      const float dx = other[0] - x, dy = other[1] - y, dz = other[2] - z;
      const float inverse = rsqrt(softening + dx * dx + dy * dy + dz * dz);
      const float pull = other[3] * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    acceleration[4 * i] = ax;
    acceleration[4 * i + 1] = ay;
    acceleration[4 * i + 2] = az;
    acceleration[4 * i + 3] = 0;
  }
}
