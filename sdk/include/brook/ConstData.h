// In AMD's SDK this served the code that brcc generated. Ours needs only KernelInterface.h.
#include "KernelInterface.h"
