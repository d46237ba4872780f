kernel void matmul(int n, global const float* restrict a, global const float* restrict b,
                   global float* restrict product) {
  const int x = get_global_id(0), y = get_global_id(1);
  float total = 0;
  for (int k = 0; k < n; ++k)
    total += a[y * n + k] * b[k * n + x];
  product[y * n + x] = total;
}
