kernel void convolution(global const float* restrict image, constant float* restrict weights,
                        global float* restrict filtered) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int width = get_global_size(0), height = get_global_size(1);
  float total = 0;
#pragma unroll
  for (int j = 0; j < 5; ++j)
#pragma unroll
    for (int i = 0; i < 5; ++i)
      total += weights[j * 5 + i] *
               image[clamp(y + j - 2, 0, height - 1) * width + clamp(x + i - 2, 0, width - 1)];
  filtered[y * width + x] = total;
}
