// Grids of groups. Each thread passes its number to its neighbour through shared memory.
#include "session.h"

#include <cal_ext.h>

static const char il[] = "il_cs_2_0\n"
                         "dcl_num_thread_per_group 4\n"
                         "dcl_lds_size_per_thread 4\n"
                         "dcl_lds_sharing_mode _wavefrontRel\n"
                         "dcl_raw_uav_id(1)\n"
                         "dcl_literal l0, 1, 0, 2, 100\n"
                         "lds_write_vec mem, vAbsTidFlat.x\n"
                         "fence_threads_lds\n"
                         "ixor r0.x, vTidInGrpFlat.x, l0.x\n"
                         "mov r0.y, l0.y\n"
                         "lds_read_vec r1, r0\n"
                         "ishl r2, vAbsTidFlat.x, l0.z\n"
                         "uav_raw_load_id(1) r3, r2.x\n"
                         "imad r3, r3.x, l0.w, r1.x\n"
                         "uav_raw_store_id(1) mem.x, r2.x, r3\n"
                         "end\n";

int main(void) {
  start();
  CALmodule module = load(il);
  CALresource resource = local(8, 1, CAL_FORMAT_INT_1);
  int numbers[8] = {0};
  put(resource, 0, numbers, sizeof numbers);
  bind(module, "uav1", resource);

  CALfuncInfo info;
  MUST(calModuleGetFuncInfo(&info, context, module, entry(module)));
  printf("groups of %u, wavefronts of %u\n", info.numThreadPerGroup, info.wavefrontSize);

  CALprogramGrid grids[2] = {{entry(module), {4, 1, 1}, {2, 1, 1}, 0},
                             {entry(module), {4, 1, 1}, {1, 1, 1}, 0}};
  CALprogramGridArray both = {grids, 2, 0};
  CALevent events[2];
  PFNCALCTXRUNPROGRAMGRID run_grid;
  CALresult (*wait)(CALcontext, CALevent*, CALuint, CALuint);
  MUST(calExtGetProc((CALextproc*)&run_grid, CAL_EXT_COMPUTE_SHADER, "calCtxRunProgramGrid"));
  MUST(calExtGetProc((CALextproc*)&wait, 0x8009, "calCtxWaitForEvents"));
  MUST(run_grid(&events[0], context, grids));
  MUST(calCtxRunProgramGridArray(&events[1], context, &both));
  MUST(calCtxFlush(context));
  MUST(wait(context, events, 2, 0));

  get(resource, 0, numbers, sizeof numbers);
  for (int i = 0; i < 8; i++)
    printf("%d%c", numbers[i], i < 7 ? ' ' : '\n');
  return 0;
}
