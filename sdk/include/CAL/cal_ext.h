/* CAL's extensions. Their procedures are not declared, since programs give those names to variables
   of their own: calExtGetProc hands them out. */
#ifndef __CAL_EXT_H__
#define __CAL_EXT_H__

#include "cal.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CALextidEnum {
  CAL_EXT_D3D9 = 0x1001,
  CAL_EXT_RESERVED,
  CAL_EXT_D3D10,
  CAL_EXT_COUNTERS,
  CAL_EXT_DOMAIN_PARAMS,
  CAL_EXT_RES_CREATE,
  CAL_EXT_COMPUTE_SHADER,
  CAL_EXT_SAMPLER_PARAM,
  CAL_EXT_WAIT_FOR_EVENTS = 0x8009 /* AMD gave this one no name. */
} CALextid;

typedef void* CALextproc;

#pragma GCC visibility push(default)

CALresult calExtSupported(CALextid id);
CALresult calExtGetVersion(CALuint* major, CALuint* minor, CALextid id);
CALresult calExtGetProc(CALextproc* proc, CALextid id, const CALchar* name);

#pragma GCC visibility pop

/* CAL_EXT_RES_CREATE: the resource is the caller's own memory, and its pitch is its width. */
typedef CALresult (*PFNCALRESCREATE1D)(CALresource* resource, CALdevice device, CALvoid* memory,
                                       CALuint width, CALformat format, CALuint bytes,
                                       CALuint flags);
typedef CALresult (*PFNCALRESCREATE2D)(CALresource* resource, CALdevice device, CALvoid* memory,
                                       CALuint width, CALuint height, CALformat format,
                                       CALuint bytes, CALuint flags);

/* CAL_EXT_COMPUTE_SHADER: cal.h has these too. */
typedef CALresult (*PFNCALCTXRUNPROGRAMGRID)(CALevent* event, CALcontext context,
                                             CALprogramGrid* grid);
typedef CALresult (*PFNCALCTXRUNPROGRAMGRIDARRAY)(CALevent* event, CALcontext context,
                                                  CALprogramGridArray* grids);
typedef CALresult (*PFNCALMODULEGETFUNCINFO)(CALfuncInfo* info, CALcontext context,
                                             CALmodule module, CALfunc func);

/* CAL_EXT_DOMAIN_PARAMS, which brooksim does not support. */
typedef struct CALvec4fRec {
  CALfloat x, y, z, w;
} CALvec4f;
typedef struct CALparamRec {
  CALvec4f ul, ll, lr;
} CALparam;
typedef struct CALdomainparamRec {
  CALparam param0, param1, param2, param3, param4, param5, param6, param7;
} CALdomainparam;
typedef CALresult (*PFNCALCTXRUNPROGRAMPARAMS)(CALevent* event, CALcontext context, CALfunc func,
                                               const CALdomain* domain,
                                               const CALdomainparam* params);

#ifdef __cplusplus
}
#endif

#endif
