// In AMD's SDK this served the kernels that brcc translated for the CPU. Ours makes none.
#include "brt.hpp"
