// The header of the runtime that Brook+ inherited from Stanford's Brook.
#include "CPU/brt.hpp"
