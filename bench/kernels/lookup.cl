kernel void lookup(global const uchar4* restrict pixels, global const uchar* restrict curve,
                   global uchar4* restrict result) {
  const uchar4 pixel = pixels[get_global_id(0)];
  result[get_global_id(0)] = (uchar4)(curve[pixel.x], curve[pixel.y], curve[pixel.z], curve[pixel.w]);
}
