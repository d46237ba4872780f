/* Programs spell this folder in either case. */
#include "../cal_ext.h"
