kernel void resample(float centre, float cosine, float sine, global const float* restrict image,
                     global float* restrict result) {
  const int column = get_global_id(0), row = get_global_id(1), side = get_global_size(0);
  const float dx = column - centre, dy = row - centre;
  const float u = centre + cosine * dx - sine * dy, v = centre + sine * dx + cosine * dy;
  const float x = floor(u), y = floor(v);
  const int left = clamp((int)x, 0, side - 1), right = clamp((int)x + 1, 0, side - 1);
  const int top = clamp((int)y, 0, side - 1) * side, bottom = clamp((int)y + 1, 0, side - 1) * side;
  const float upper = mix(image[top + left], image[top + right], u - x);
  const float lower = mix(image[bottom + left], image[bottom + right], u - x);
  result[row * side + column] = mix(upper, lower, v - y);
}
