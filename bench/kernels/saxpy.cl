kernel void saxpy(float alpha, global const float4* restrict x, global const float4* restrict y,
                  global float4* restrict result) {
  const size_t i = get_global_id(0);
  result[i] = alpha * x[i] + y[i];
}
