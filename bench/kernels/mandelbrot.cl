kernel void mandelbrot(float scale, int limit, global float* steps) {
  const int column = get_global_id(0), row = get_global_id(1);
  const float cx = column * scale - 2.0f, cy = row * scale - 1.5f;
  float x = 0, y = 0;
  int step = 0;
  while (step < limit && x * x + y * y <= 4.0f) {
    const float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    ++step;
  }
  steps[row * get_global_size(0) + column] = step;
}
