// Each mistake gets CAL's code and a text that names it, and leaves its result at 0.
// engines: sim
#include "session.h"

#include <cal_ext_counter.h>

static void expect(CALresult result, CALresult code, const char* text, const char* part, int line) {
  if (result != code || !strstr(text, part))
    printf("line %d gives %d: %s\n", line, result, text);
}

#define FAILS_IN(library, call, code, part)                                                        \
  do {                                                                                             \
    const CALresult result = call;                                                                 \
    expect(result, CAL_RESULT_##code, library##GetErrorString(), part, __LINE__);                  \
  } while (0)
#define FAILS(call, code, part) FAILS_IN(cal, call, code, part)
#define COMPILER_FAILS(call, code, part) FAILS_IN(calcl, call, code, part)

static void devices(void) {
  CALdeviceinfo info;
  CALdeviceattribs attribs = {0};
  CALdevice second = 5;
  FAILS(calInit(), ALREADY, "already");
  FAILS(calDeviceGetInfo(&info, 1), ERROR, "no device 1");
  FAILS(calDeviceGetInfo(NULL, 0), INVALID_PARAMETER, "'info' is a null pointer");
  FAILS(calDeviceGetAttribs(&attribs, 0), INVALID_PARAMETER, "struct_size");
  FAILS(calDeviceOpen(&second, 0), ERROR, "open already");
  FAILS(calDeviceClose(context), BAD_HANDLE, "live device");
  printf("device %u\n", second);
}

static void resources(void) {
  CALresource resource = 5;
  CALmem mem;
  CALuint pitch;
  void* data;
  FAILS(calResAllocLocal1D(&resource, device, 8193, CAL_FORMAT_FLOAT_1, 0), ERROR, "8192");
  FAILS(calResAllocLocal2D(&resource, device, 4, 0, CAL_FORMAT_FLOAT_1, 0), ERROR, "4x0");
  FAILS(calResAllocLocal1D(&resource, device, 4, 47, 0), INVALID_PARAMETER, "CALformat");
  FAILS(calResAllocRemote1D(&resource, NULL, 1, 4, 0, 0), INVALID_PARAMETER, "devices");
  printf("resource %u\n", resource);

  resource = local(4, 1, CAL_FORMAT_FLOAT_1);
  CALresource whole_card;
  FAILS(calResAllocLocal2D(&whole_card, device, 8192, 8192, CAL_FORMAT_FLOAT_4, 0), ERROR,
        "--vram-size");
  FAILS(calResUnmap(resource), ERROR, "not mapped");
  MUST(calResMap(&data, &pitch, resource, 0));
  FAILS(calResMap(&data, &pitch, resource, 0), ERROR, "mapped already");
  MUST(calCtxGetMem(&mem, context, resource));
  FAILS(calResFree(resource), BUSY, "calCtxReleaseMem");
  MUST(calCtxReleaseMem(context, mem));
  FAILS(calCtxReleaseMem(context, mem), BAD_HANDLE, "mem");
  MUST(calResFree(resource));
  FAILS(calResFree(resource), BAD_HANDLE, "resource");
}

static void shaders(void) {
  CALobject object;
  CALimage image;
  CALmodule module;
  const char* doubles = "il_ps_2_0\ndadd r0.xy, r1.xy, r2.xy\nend\n";
  COMPILER_FAILS(
      calclCompile(&object, CAL_LANGUAGE_IL, "il_ps_2_0\nfrobnicate r0\nend\n", CAL_TARGET_770),
      ERROR, ".il:2:1: error");
  COMPILER_FAILS(calclCompile(&object, CAL_LANGUAGE_IL, doubles, CAL_TARGET_730), ERROR, "rv730");
  COMPILER_FAILS(calclCompile(&object, CAL_LANGUAGE_IL, copy_il, CAL_TARGET_CYPRESS), NOT_SUPPORTED,
                 "target 8");
  COMPILER_FAILS(calclCompile(&object, CAL_LANGUAGE_IL, NULL, CAL_TARGET_770), INVALID_PARAMETER,
                 "source");
  COMPILER_FAILS(calclAssembleObject(&object, CAL_PROGRAM_TYPE_PS, "", CAL_TARGET_770),
                 NOT_SUPPORTED, "assembly");
  COMPILER_FAILS(calclLink(&image, &object, 1), BAD_HANDLE, "object");
  image = compile(copy_il, CAL_TARGET_670);
  FAILS(calModuleLoad(&module, context, image), ERROR, "no code for the rv770");
  MUST(calImageFree(image));
  COMPILER_FAILS(calclFreeImage(image), BAD_HANDLE, "freed");
}

static void runs(void) {
  CALmodule module = load(copy_il), compute = load("il_cs_2_0\ndcl_num_thread_per_group 64\nend\n");
  CALresource a = local(4, 1, CAL_FORMAT_FLOAT_1), b = local(2, 1, CAL_FORMAT_FLOAT_1);
  CALdomain domain = {0, 0, 4, 1}, huge = {0, 0, 0xffffffff, 0xffffffff};
  CALprogramGrid grid = {entry(compute), {32, 1, 1}, {0xffffffff, 0xffffffff, 1}, 0};
  CALfunc func = entry(module), none;
  CALname name;
  CALevent event = 5;
  CALuint pitch;
  void* data;
  FAILS(calModuleGetEntry(&none, context, module, "copy"), ERROR, "'main'");
  FAILS(calModuleGetName(&name, context, module, "i1"), ERROR, "i0, o0");
  CALmem input = bind(module, "i0", a);
  FAILS(calCtxRunProgram(&event, context, func, &domain), ERROR, "nothing is bound to o0");
  printf("event %u\n", event);
  FAILS(calCtxIsEventDone(context, event), BAD_HANDLE, "not an event");
  CALmem output = bind(module, "o0", b);
  FAILS(calCtxRunProgram(&event, context, func, &huge), INVALID_PARAMETER, "2^26");
  FAILS(calCtxRunProgram(&event, context, grid.func, &domain), ERROR, "compute shader");
  FAILS(calCtxRunProgramGrid(&event, context, &grid), ERROR, "groups of 64x1x1");
  grid.gridBlock.width = 64;
  FAILS(calCtxRunProgramGrid(&event, context, &grid), INVALID_PARAMETER, "2^31");
  FAILS(calMemCopy(&event, context, input, output, 0), ERROR, "only 2x1");
  FAILS(calMemCopy(&event, context, input, bind(module, "o0", local(4, 1, CAL_FORMAT_INT_1)), 0),
        ERROR, "format");
  MUST(calResMap(&data, &pitch, a, 0));
  FAILS(calCtxRunProgram(&event, context, func, &domain), ERROR, "still mapped");
  MUST(calResUnmap(a));
  MUST(calCtxReleaseMem(context, input));
  FAILS(calCtxRunProgram(&event, context, func, &domain), ERROR, "nothing is bound to i0");
  MUST(calModuleUnload(context, module));
  FAILS(calCtxRunProgram(&event, context, func, &domain), BAD_HANDLE, "func");
}

static void extensions(void) {
  PFNCALCTXCREATECOUNTER create;
  PFNCALCTXBEGINCOUNTER begin;
  PFNCALCTXENDCOUNTER end;
  PFNCALCTXGETCOUNTER read;
  CALcounter counter;
  CALfloat fraction;
  FAILS(calExtSupported(CAL_EXT_D3D9), NOT_SUPPORTED, "0x1001");
  FAILS(calExtGetProc((CALextproc*)&create, CAL_EXT_COUNTERS, "calInit"), NOT_SUPPORTED, "calInit");
  MUST(calExtGetProc((CALextproc*)&create, CAL_EXT_COUNTERS, "calCtxCreateCounter"));
  MUST(calExtGetProc((CALextproc*)&begin, CAL_EXT_COUNTERS, "calCtxBeginCounter"));
  MUST(calExtGetProc((CALextproc*)&end, CAL_EXT_COUNTERS, "calCtxEndCounter"));
  MUST(calExtGetProc((CALextproc*)&read, CAL_EXT_COUNTERS, "calCtxGetCounter"));
  MUST(create(&counter, context, CAL_COUNTER_IDLE));
  FAILS(end(context, counter), ERROR, "not running");
  MUST(begin(context, counter));
  FAILS(read(&fraction, context, counter), ERROR, "ended");
  MUST(end(context, counter));
  MUST(read(&fraction, context, counter));
}

int main(void) {
  CALuint count;
  FAILS(calDeviceGetCount(&count), NOT_INITIALIZED, "calInit");
  start();
  devices();
  resources();
  shaders();
  runs();
  extensions();
  return 0;
}
