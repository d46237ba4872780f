// CAL makes the numbers 1 to 76, and Brook+ adds them up. They travel through the host's memory.
#include "sum.h"

#include <cal.h>
#include <calcl.h>

#include <cstdio>
#include <cstring>

static const char counting_shader[] =
    "il_ps_2_0\n"
    "dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__\n"
    "dcl_output_generic o0\n"
    "dcl_literal l0, 1, 1, 1, 1\n"
    "ftoi r0.x, vWinCoord0.x\n"
    "iadd o0, r0.x, l0\n"
    "end\n";

// CAL is shut down again at the end, since AMD's Brook+ must be the one to start it.
static bool count_with_cal(int* numbers, unsigned count) {
  CALdevice device;
  CALcontext context;
  CALobject object;
  CALimage image;
  CALmodule module;
  CALfunc entry;
  CALname name;
  CALresource resource;
  CALmem mem;
  CALevent event;
  CALdomain domain = {0, 0, count, 1};
  CALuint pitch;
  void* data;

  // Each call gives 0 if it succeeds.
  if (calInit() || calDeviceOpen(&device, 0) || calCtxCreate(&context, device) ||
      calclCompile(&object, CAL_LANGUAGE_IL, counting_shader, CAL_TARGET_770) ||
      calclLink(&image, &object, 1) || calModuleLoad(&module, context, image) ||
      calModuleGetEntry(&entry, context, module, "main") ||
      calModuleGetName(&name, context, module, "o0") ||
      calResAllocLocal1D(&resource, device, count, CAL_FORMAT_INT_1, 0) ||
      calCtxGetMem(&mem, context, resource) || calCtxSetMem(context, name, mem) ||
      calCtxRunProgram(&event, context, entry, &domain))
    return false;
  while (calCtxIsEventDone(context, event) == CAL_RESULT_PENDING)
    continue;
  if (calResMap(&data, &pitch, resource, 0))
    return false;
  std::memcpy(numbers, data, count * sizeof(int));
  return !(calResUnmap(resource) || calCtxDestroy(context) || calResFree(resource) ||
           calDeviceClose(device) || calShutdown());
}

int main() {
  unsigned count = 76;
  int numbers[76], result = 0;
  if (!count_with_cal(numbers, count)) {
    std::fprintf(stderr, "%s%s\n", calGetErrorString(), calclGetErrorString());
    return 1;
  }

  brook::Stream<int> values(1, &count);
  values.read(numbers);
  sum(values, result);
  std::printf("%d\n", result);
  return 0;
}
