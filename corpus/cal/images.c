// An image for two chips is saved, read back and run. Any shorter part of it is refused.
// engines: sim
// options: --chip rv730
#include "session.h"

static int lines;
static void count_line(const char* text) { lines += strstr(text, "END") != NULL; }

int main(void) {
  CALobject objects[2];
  CALimage image;
  CALmodule module;
  CALuint size;
  MUST(calclCompile(&objects[0], CAL_LANGUAGE_IL, copy_il, CAL_TARGET_770));
  MUST(calclCompile(&objects[1], CAL_LANGUAGE_IL, copy_il, CAL_TARGET_730));
  MUST(calclLink(&image, objects, 2));
  calclDisassembleObject(&objects[0], count_line);
  calclDisassembleImage(image, count_line);
  printf("listings: %d\n", lines);
  MUST(calclImageGetSize(&size, image));
  char* bytes = malloc(size);
  printf("too small a buffer: %d\n", calclImageWrite(bytes, size - 1, image));
  MUST(calclImageWrite(bytes, size, image));
  MUST(calclFreeImage(image));

  start();
  for (CALuint shorter = 0; shorter < size; shorter++)
    if (calImageRead(&image, bytes, shorter) != CAL_RESULT_ERROR)
      printf("%u bytes are taken for an image\n", shorter);
  MUST(calImageRead(&image, bytes, size));
  free(bytes);
  MUST(calModuleLoad(&module, context, image));
  MUST(calImageFree(image));

  CALresource from = local(1, 1, CAL_FORMAT_INT_1), to = local(1, 1, CAL_FORMAT_INT_1);
  int number = 42;
  put(from, 0, &number, sizeof number);
  bind(module, "i0", from);
  bind(module, "o0", to);
  run(module, 0, 0, 1, 1);
  get(to, 0, &lines, sizeof lines);
  printf("copied: %d\n", lines);
  return 0;
}
