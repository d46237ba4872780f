// One resource's bytes, seen as a texture, as g[], as constants and by the host.
#include "session.h"

#include <cal_ext.h>

static const char mark_cell[] = "il_ps_2_0\n"
                                "dcl_cb cb0[2]\n"
                                "mov g[cb0[1].x]._y_w, cb0[0]\n"
                                "end\n";

static const char shift[] =
    "il_ps_2_0\n"
    "dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__\n"
    "dcl_resource_id(0)_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)\n"
    "dcl_output_generic o0\n"
    "sample_resource(0)_sampler(0)_aoffimmi(-1.0,0,0) o0, vWinCoord0.xyxx\n"
    "end\n";

static void print(const char* name, const int* numbers, int count) {
  printf("%s:", name);
  for (int i = 0; i < count; i++)
    printf(" %d", numbers[i]);
  putchar('\n');
}

/* Cell 16 of g[] is 64 ints on: the start of the second row. Cell 2 is padding. */
static void cells(void) {
  CALmodule mark = load(mark_cell), copy = load(copy_il);
  CALresource target = local(5, 2, CAL_FORMAT_INT_1), seen = local(5, 2, CAL_FORMAT_INT_1),
              constants;
  int row[5] = {1, 2, 3, 4, 5}, values[5] = {10, 20, 30, 40, 16}, found[5];
  void* data;
  CALuint pitch;
  MUST(calResMap(&data, &pitch, target, 0));
  printf("pitch: %u\n", pitch);
  memcpy((int*)data + pitch, row, sizeof row);
  MUST(calResUnmap(target));

  MUST(calResAllocRemote1D(&constants, &device, 1, 32, CAL_FORMAT_UBYTE_1, 0));
  put(constants, 0, values, sizeof values);
  bind(mark, "cb0", constants);
  bind(mark, "g[]", target);
  run(mark, 0, 0, 1, 1);
  put(constants, 16, &(int){2}, sizeof(int));
  run(mark, 0, 0, 1, 1);

  bind(copy, "i0", target);
  bind(copy, "o0", seen);
  run(copy, 0, 0, 5, 2);
  get(seen, 64 * sizeof(int), found, sizeof found);
  print("second row", found, 5);
  get(target, 8 * sizeof(int), found, sizeof found);
  print("padding", found + 1, 1);
}

/* The program's own memory needs no mapping, and its rows have no padding. */
static void pinned(void) {
  PFNCALRESCREATE2D create;
  CALmodule copy = load(copy_il);
  CALresource from, to;
  int input[2][3] = {{1, 2, 3}, {4, 5, 6}}, output[2][3] = {{0}};
  MUST(calExtGetProc((CALextproc*)&create, CAL_EXT_RES_CREATE, "calResCreate2D"));
  MUST(create(&from, device, input, 3, 2, CAL_FORMAT_INT_1, sizeof input, 0));
  MUST(create(&to, device, output, 3, 2, CAL_FORMAT_INT_1, sizeof output, 0));
  bind(copy, "i0", from);
  bind(copy, "o0", to);
  run(copy, 1, 0, 2, 2);
  print("pinned", output[0], 6);
  input[1][0] = 7;
  output[0][0] = 8;
  run(copy, 0, 1, 1, 1);
  print("again", output[0], 6);
}

static void copies(void) {
  CALresource small = local(2, 1, CAL_FORMAT_INT_1), large = local(4, 1, CAL_FORMAT_INT_1);
  CALmodule module = load(shift);
  CALmem from, to;
  CALevent event;
  int found[4];
  put(small, 0, (int[]){1, 2}, 8);
  put(large, 0, (int[]){5, 6, 7, 8}, 16);
  MUST(calCtxGetMem(&from, context, small));
  MUST(calCtxGetMem(&to, context, large));
  MUST(calMemCopy(&event, context, from, to, 0));
  get(large, 0, found, sizeof found);
  print("copied", found, 4);

  bind(module, "i0", large);
  bind(module, "o0", large);
  run(module, 0, 0, 4, 1);
  get(large, 0, found, sizeof found);
  print("shifted in place", found, 4);
}

int main(void) {
  start();
  cells();
  pinned();
  copies();
  return 0;
}
