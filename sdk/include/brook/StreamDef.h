// In AMD's SDK this held the bodies of Stream's members.
#include "Stream.h"
