/* CAL_EXT_COUNTERS. A counter gives a fraction, over the work between its begin and its end. */
#ifndef __CAL_EXT_COUNTER_H__
#define __CAL_EXT_COUNTER_H__

#include "cal_ext.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef CALuint CALcounter;
typedef enum CALcountertypeEnum {
  CAL_COUNTER_IDLE,
  CAL_COUNTER_INPUT_CACHE_HIT_RATE
} CALcountertype;

typedef CALresult (*PFNCALCTXCREATECOUNTER)(CALcounter* counter, CALcontext context,
                                            CALcountertype type);
typedef CALresult (*PFNCALCTXDESTROYCOUNTER)(CALcontext context, CALcounter counter);
typedef CALresult (*PFNCALCTXBEGINCOUNTER)(CALcontext context, CALcounter counter);
typedef CALresult (*PFNCALCTXENDCOUNTER)(CALcontext context, CALcounter counter);
typedef CALresult (*PFNCALCTXGETCOUNTER)(CALfloat* result, CALcontext context, CALcounter counter);

#ifdef __cplusplus
}
#endif

#endif
