/* What the CAL programs of the corpus have in common. */
#include <cal.h>
#include <calcl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must(call, __LINE__)

static CALdevice device;
static CALcontext context;

static void must(CALresult result, int line) {
  if (result == CAL_RESULT_OK)
    return;
  printf("line %d gives %d: %s %s\n", line, result, calGetErrorString(), calclGetErrorString());
  exit(1);
}

static void start(void) {
  MUST(calInit());
  MUST(calDeviceOpen(&device, 0));
  MUST(calCtxCreate(&context, device));
}

static CALimage compile(const char* il, CALtarget target) {
  CALobject object;
  CALimage image;
  MUST(calclCompile(&object, CAL_LANGUAGE_IL, il, target));
  MUST(calclLink(&image, &object, 1));
  MUST(calclFreeObject(object));
  return image;
}

static CALmodule load(const char* il) {
  CALmodule module;
  CALimage image = compile(il, CAL_TARGET_770);
  MUST(calModuleLoad(&module, context, image));
  MUST(calclFreeImage(image));
  return module;
}

static CALfunc entry(CALmodule module) {
  CALfunc func;
  MUST(calModuleGetEntry(&func, context, module, "main"));
  return func;
}

static CALresource local(CALuint width, CALuint height, CALformat format) {
  CALresource resource;
  MUST(calResAllocLocal2D(&resource, device, width, height, format, 0));
  return resource;
}

static CALmem bind(CALmodule module, const char* variable, CALresource resource) {
  CALname name;
  CALmem mem;
  MUST(calModuleGetName(&name, context, module, variable));
  MUST(calCtxGetMem(&mem, context, resource));
  MUST(calCtxSetMem(context, name, mem));
  return mem;
}

static void run(CALmodule module, CALuint x, CALuint y, CALuint width, CALuint height) {
  CALdomain domain = {x, y, width, height};
  CALevent event;
  MUST(calCtxRunProgram(&event, context, entry(module), &domain));
  MUST(calCtxIsEventDone(context, event));
}

/* Both count in bytes from the start of the mapped resource. */
static void put(CALresource resource, size_t offset, const void* from, size_t size) {
  void* data;
  CALuint pitch;
  MUST(calResMap(&data, &pitch, resource, 0));
  memcpy((char*)data + offset, from, size);
  MUST(calResUnmap(resource));
}

static void get(CALresource resource, size_t offset, void* to, size_t size) {
  void* data;
  CALuint pitch;
  MUST(calResMap(&data, &pitch, resource, 0));
  memcpy(to, (char*)data + offset, size);
  MUST(calResUnmap(resource));
}

static const char copy_il[] =
    "il_ps_2_0\n"
    "dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__\n"
    "dcl_resource_id(0)_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)\n"
    "dcl_output_generic o0\n"
    "sample_resource(0)_sampler(0) o0, vWinCoord0.xyxx\n"
    "end\n";
