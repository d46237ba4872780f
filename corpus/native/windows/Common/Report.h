#include "..\COMMON\settings.h"

void report(float value);
