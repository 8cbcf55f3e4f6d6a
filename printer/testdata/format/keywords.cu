#define __device__ __attribute__((device))
#define __shared__ static
#define HOST_DEVICE __attribute__((host)) __attribute__((device))
#define PLACE(constant) __attribute__((constant))
__attribute__((device)) int same;
__attribute__((shared)) int different;
__attribute__((/* why */ managed)) int commented;
