/* Adds up the numbers 1 to 76 from CAL, with the shader that brcc made of total.br. It reads that
 * IL from stdin. With the argument "empty" it leaves cb0 zeroed, as the poster had to. */
#include <cal.h>
#include <calcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static CALdevice device;
static CALcontext context;
static CALmodule module;

static void must(CALresult result) {
  if (result != CAL_RESULT_OK) {
    fprintf(stderr, "%s%s\n", calGetErrorString(), calclGetErrorString());
    exit(1);
  }
}

static void load_shader(void) {
  static char il[1 << 16];
  CALobject object;
  CALimage image;

  il[fread(il, 1, sizeof il - 1, stdin)] = '\0';
  must(calclCompile(&object, CAL_LANGUAGE_IL, il, CAL_TARGET_770));
  must(calclLink(&image, &object, 1));
  must(calModuleLoad(&module, context, image));
}

static CALresource allocate(CALuint width, CALformat format) {
  CALresource resource;

  must(calResAllocLocal1D(&resource, device, width, format, 0));
  return resource;
}

static int* map(CALresource resource) {
  void* data;
  CALuint pitch;

  must(calResMap(&data, &pitch, resource, 0));
  return (int*)data;
}

static void bind(const char* variable, CALresource resource) {
  CALname name;
  CALmem mem;

  must(calModuleGetName(&name, context, module, variable));
  must(calCtxGetMem(&mem, context, resource));
  must(calCtxSetMem(context, name, mem));
}

/* Folds `input` into a new resource of `width` elements. */
static CALresource run_pass(CALresource input, CALuint width, const int cb0[4]) {
  CALresource output = allocate(width, CAL_FORMAT_INT_1);
  CALresource constants = allocate(1, CAL_FORMAT_INT_4);
  CALdomain domain = {0, 0, 0, 1};
  CALfunc entry;
  CALevent event;

  memcpy(map(constants), cb0, 4 * sizeof(int));
  must(calResUnmap(constants));
  bind("i0", input);
  bind("o0", output);
  bind("cb0", constants);
  domain.width = width;
  must(calModuleGetEntry(&entry, context, module, "main"));
  must(calCtxRunProgram(&event, context, entry, &domain));
  while (calCtxIsEventDone(context, event) == CAL_RESULT_PENDING)
    continue;
  return output;
}

int main(int argc, char** argv) {
  const int is_empty = argc > 1 && strcmp(argv[1], "empty") == 0;
  int count = 76, factor, i, *numbers;
  CALresource values;

  must(calInit());
  must(calDeviceOpen(&device, 0));
  must(calCtxCreate(&context, device));
  load_shader();

  values = allocate(count, CAL_FORMAT_INT_1);
  numbers = map(values);
  for (i = 0; i < count; i++)
    numbers[i] = i + 1;
  must(calResUnmap(values));

  while (count > 1) {
    int cb0[4] = {0, 0, 0, 0};

    for (factor = 2; count % factor != 0; factor++)
      continue;
    if (!is_empty) {
      cb0[0] = factor;
      cb0[1] = cb0[2] = cb0[3] = 1;
    }
    count /= factor;
    values = run_pass(values, count, cb0);
  }
  printf("%d\n", map(values)[0]);
  return calShutdown() != CAL_RESULT_OK;
}
