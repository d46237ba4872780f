export void mandelbrot(uniform int first, uniform int last, uniform int side, uniform float scale,
                       uniform int limit, uniform float steps[]) {
  for (uniform int row = first; row < last; ++row)
    foreach (column = 0 ... side) {
      const float cx = column * scale - 2, cy = row * scale - 1.5f;
      float x = 0, y = 0;
      int step;
      for (step = 0; step < limit; ++step) {
        if (x * x + y * y > 4)
          break;
        const float next_x = x * x - y * y + cx, next_y = 2 * x * y + cy;
        unmasked {
          x = next_x;
          y = next_y;
        }
      }
      steps[row * side + column] = step;
    }
}
