#include "inc/api.h"
int threads = 128;

int main() { return cudaDeviceReset(); }
