#include <hip/hip_runtime.h>
<<<<<<< edited by hand
int size = 2;
=======
int size = 3;
>>>>>>> translated from upstream
