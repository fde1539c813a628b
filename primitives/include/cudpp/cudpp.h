/* The path by which programs from NVIDIA's SDK include CUDPP. */
#include "../cudpp.h"
