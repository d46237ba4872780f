/* Programs spell this folder in either case. */
#include "../calcl.h"
