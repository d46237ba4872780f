export void resample(uniform int first, uniform int last, uniform int side, uniform float centre,
                     uniform float cosine, uniform float sine, const uniform float image[],
                     uniform float result[]) {
  for (uniform int row = first; row < last; ++row)
    foreach (column = 0 ... side) {
      const float dx = column - centre, dy = row - centre;
      const float u = centre + cosine * dx - sine * dy, v = centre + sine * dx + cosine * dy;
      const float x = floor(u), y = floor(v);
      const int left = clamp((int)x, 0, side - 1), right = clamp((int)x + 1, 0, side - 1);
      const int top = clamp((int)y, 0, side - 1) * side;
      const int bottom = clamp((int)y + 1, 0, side - 1) * side;
      const float a = image[top + left], b = image[top + right];
      const float c = image[bottom + left], d = image[bottom + right];
      const float upper = a + (u - x) * (b - a), lower = c + (u - x) * (d - c);
      result[row * side + column] = upper + (v - y) * (lower - upper);
    }
}
