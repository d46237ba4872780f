kernel void stencil(float rate, global const float* restrict heat, global float* restrict next) {
  const int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
  const int at = y * side + x;
  const float around = heat[at - (x > 0)] + heat[at + (x < side - 1)] +
                       heat[y > 0 ? at - side : at] + heat[y < side - 1 ? at + side : at];
  next[at] = heat[at] + rate * (around - 4 * heat[at]);
}
