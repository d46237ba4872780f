// Where Stanford's Brook and Brook+ give different results.
#include "../show.h"

kernel float place_of(float a<>) { return indexof(a).x; }
kernel void resized(float a<>, out float3 o<>) {
  o = float3(indexof(a).x, place_of(a), indexof(o).x);
}
kernel void slices(float a<>, out float4 o<>) { o = float4(indexof(o).zw, indexof(a).zw); }
reduce void append(float digit<>, reduce float number<>) { number = 10 * number + digit; }

int main() {
  float values[3] = {1, 2, 3}, places[3] = {1, 2, 2}, digits[3] = {7, 8, 9};
  float two<2>, layers<2, 1, 1, 1>, to<3>, index<3>, from<3>;
  float3 four<4>;
  float4 block<2, 2, 1, 1>;
  streamRead(two, values);
  streamRead(layers, values);
  resized(two, four);
  FLOATS(four, 12);
  slices(layers, block);
  FLOATS(block, 16);

  streamRead(to, values);
  streamRead(index, places);
  streamRead(from, digits);
  streamScatterOp(to, index, from, append);
  FLOATS(to, 3);
  return 0;
}
