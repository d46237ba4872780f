// One texel of each kind of format is drawn into a float4 or an int4, and back again.
#include "session.h"

static CALmodule copy;

static void draw(CALresource from, CALresource to) {
  bind(copy, "i0", from);
  bind(copy, "o0", to);
  run(copy, 0, 0, 1, 1);
}

static void show(const char* name, CALformat format, const void* texel, size_t size,
                 int as_floats) {
  CALresource first = local(1, 1, format), last = local(1, 1, format);
  CALresource wide = local(1, 1, as_floats ? CAL_FORMAT_FLOAT_4 : CAL_FORMAT_INT_4);
  union {
    float reals[4];
    unsigned words[4];
  } seen;
  char back[16];
  put(first, 0, texel, size);
  draw(first, wide);
  draw(wide, last);
  get(wide, 0, &seen, sizeof seen);
  get(last, 0, back, size);
  printf("%s:", name);
  for (int i = 0; i < 4; i++)
    as_floats ? printf(" %.4g", seen.reals[i]) : printf(" %x", seen.words[i]);
  puts(memcmp(texel, back, size) == 0 ? "" : " and does not come back");
}

#define SHOW(format, type, as_floats, ...)                                                         \
  show(#format, CAL_FORMAT_##format, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}),         \
       as_floats)

int main(void) {
  start();
  copy = load(copy_il);
  SHOW(FLOAT_1, float, 1, 2.5f);
  SHOW(FLOAT_2, unsigned, 0, 0x7f800001, 0x80000001); /* A signalling NaN, and a denormal. */
  SHOW(DOUBLE_2, double, 0, 1, -2);
  SHOW(UINT_4, unsigned, 0, 1, 2, 3, 0xffffffff);
  SHOW(SIGNED_INT8_4, signed char, 0, -1, 127, -128, 0);
  SHOW(UNSIGNED_INT8_4, unsigned char, 0, 255, 127, 128, 0);
  SHOW(SIGNED_INT16_4, short, 0, -2, 32767, -32768, 0);
  SHOW(UNSIGNED_INT16_4, unsigned short, 0, 65534, 1, 2, 3);
  SHOW(UBYTE_4, unsigned char, 1, 0, 51, 204, 255);
  SHOW(BYTE_2, signed char, 1, -127, 127);
  SHOW(USHORT_2, unsigned short, 1, 13107, 65535);
  SHOW(SHORT_1, short, 1, -32767);
  SHOW(FLOAT16_4, unsigned short, 1, 0x3c00, 0xc000, 0x3555, 0x7c00);
  SHOW(UNORM_SHORT_565, unsigned short, 1, 0x07e0);
  SHOW(UNORM_SHORT_555, unsigned short, 1, 0x03e0);
  SHOW(UNORM_INT10_3, unsigned, 1, 0x000ffc00);

  for (int format = 0; format <= CAL_FORMAT_LAST; format++)
    MUST(calResFree(local(1, 1, format)));
  return 0;
}
