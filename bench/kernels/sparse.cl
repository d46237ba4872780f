kernel void sparse(int rows, int entries, global const float* restrict values,
                   global const int* restrict columns, global const float* restrict x,
                   global float* restrict y) {
  const int row = get_global_id(0);
  float total = 0;
  for (int k = 0; k < entries; ++k)
    total += values[k * rows + row] * x[columns[k * rows + row]];
  y[row] = total;
}
