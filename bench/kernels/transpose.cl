kernel void transpose(global const float* restrict matrix, global float* restrict transposed) {
  const size_t x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
  transposed[x * n + y] = matrix[y * n + x];
}
