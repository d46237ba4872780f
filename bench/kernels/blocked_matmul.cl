float4 times_block(float4 row, float4 b0, float4 b1, float4 b2, float4 b3) {
  return row.x * b0 + row.y * b1 + row.z * b2 + row.w * b3;
}

kernel void blocked_matmul(int blocks, global const float4* restrict a,
                           global const float4* restrict b, global float4* restrict c0,
                           global float4* restrict c1, global float4* restrict c2,
                           global float4* restrict c3) {
  const int x = get_global_id(0), y = get_global_id(1);
  float4 sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
  for (int k = 0; k < blocks; ++k) {
    global const float4* column = b + 4 * k * blocks + x;
    global const float4* rows = a + 4 * y * blocks + k;
    const float4 b0 = column[0], b1 = column[blocks], b2 = column[2 * blocks],
                 b3 = column[3 * blocks];
    sum0 += times_block(rows[0], b0, b1, b2, b3);
    sum1 += times_block(rows[blocks], b0, b1, b2, b3);
    sum2 += times_block(rows[2 * blocks], b0, b1, b2, b3);
    sum3 += times_block(rows[3 * blocks], b0, b1, b2, b3);
  }
  c0[y * blocks + x] = sum0;
  c1[y * blocks + x] = sum1;
  c2[y * blocks + x] = sum2;
  c3[y * blocks + x] = sum3;
}
