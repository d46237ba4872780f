/* A whole CAL program: each of eight pixels stores the square of its column. */
#include <cal.h>
#include <calcl.h>
#include <stdio.h>

static const char il[] = "il_ps_2_0\n"
                         "dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__\n"
                         "dcl_output_generic o0\n"
                         "flr r0, vWinCoord0.x\n"
                         "mul_ieee o0, r0, r0\n"
                         "end\n";

int main(void) {
  CALdevice device;
  CALdeviceinfo info;
  CALcontext context;
  CALobject object;
  CALimage image;
  CALmodule module;
  CALfunc func;
  CALname name;
  CALresource resource;
  CALmem mem;
  CALevent event;
  CALdomain domain = {0, 0, 8, 1};
  CALuint pitch;
  float* squares;

  /* CAL_RESULT_OK is 0, so this stops at the first failure. */
  if (calInit() || calDeviceOpen(&device, 0) || calDeviceGetInfo(&info, 0) ||
      calCtxCreate(&context, device) || calclCompile(&object, CAL_LANGUAGE_IL, il, info.target) ||
      calclLink(&image, &object, 1) || calModuleLoad(&module, context, image) ||
      calModuleGetEntry(&func, context, module, "main") ||
      calResAllocLocal1D(&resource, device, 8, CAL_FORMAT_FLOAT_1, 0) ||
      calCtxGetMem(&mem, context, resource) || calModuleGetName(&name, context, module, "o0") ||
      calCtxSetMem(context, name, mem) || calCtxRunProgram(&event, context, func, &domain)) {
    fprintf(stderr, "%s%s\n", calGetErrorString(), calclGetErrorString());
    return 1;
  }
  while (calCtxIsEventDone(context, event) == CAL_RESULT_PENDING) {
  }

  calResMap((void**)&squares, &pitch, resource, 0);
  for (int x = 0; x < 8; x++)
    printf("%g%c", squares[x], x < 7 ? ' ' : '\n');
  calResUnmap(resource);
  return calShutdown();
}
