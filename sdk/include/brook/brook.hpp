// The name of the main header before Brook+ 1.3.
#include "brook.h"
