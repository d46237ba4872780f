/* Programs spell this folder in either case. */
#include "../cal_ext_counter.h"
