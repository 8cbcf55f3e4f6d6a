// The main header has all that this one declares.
#include "../cooperative_groups.h"
