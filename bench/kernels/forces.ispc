export void forces(uniform int first, uniform int last, uniform int count, uniform float cutoff,
                   const uniform float atoms[], const uniform int neighbours[],
                   uniform float force[]) {
  foreach (i = first ... last) {
    const float x = atoms[4 * i], y = atoms[4 * i + 1], z = atoms[4 * i + 2];
    float fx = 0, fy = 0, fz = 0;
    for (uniform int k = 0; k < 32; ++k) {
      const int j = 4 * neighbours[k * count + i];
      const float dx = x - atoms[j], dy = y - atoms[j + 1], dz = z - atoms[j + 2];
      const float square = 0.25f + dx * dx + dy * dy + dz * dz;
      const float inverse = rcp(square);
      const float sixth = inverse * inverse * inverse;
      const float push = select(square < cutoff, atoms[j + 3] * inverse * sixth * (2 * sixth - 1), 0);
      fx += dx * push;
      fy += dy * push;
      fz += dz * push;
    }
    force[4 * i] = fx;
    force[4 * i + 1] = fy;
    force[4 * i + 2] = fz;
    force[4 * i + 3] = 0;
  }
}
