/* CAL's compiler, as brooksim provides it in libaticalcl. */
#ifndef __CALCL_H__
#define __CALCL_H__

#include "cal.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CALlanguageEnum { CAL_LANGUAGE_IL = 1 } CALlanguage;
typedef enum CALCLprogramTypeEnum { CAL_PROGRAM_TYPE_PS, CAL_PROGRAM_TYPE_CS } CALCLprogramType;
typedef void (*CALLogFunction)(const char* text);

#pragma GCC visibility push(default)

CALresult calclGetVersion(CALuint* major, CALuint* minor, CALuint* imp);
/* Of this thread's last failure. For bad IL, it has the lines and the causes. */
const CALchar* calclGetErrorString(void);

CALresult calclCompile(CALobject* object, CALlanguage language, const CALchar* source,
                       CALtarget target);
CALresult calclAssembleObject(CALobject* object, CALCLprogramType type, const CALchar* source,
                              CALtarget target);
CALresult calclFreeObject(CALobject object);

/* Takes one object for each target. */
CALresult calclLink(CALimage* image, CALobject* objects, CALuint count);
CALresult calclFreeImage(CALimage image);
CALresult calclImageGetSize(CALuint* size, CALimage image);
CALresult calclImageWrite(CALvoid* buffer, CALuint size, CALimage image);

void calclDisassembleObject(const CALobject* object, CALLogFunction log);
void calclDisassembleImage(CALimage image, CALLogFunction log);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
