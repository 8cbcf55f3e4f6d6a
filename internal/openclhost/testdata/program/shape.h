/* The host and the kernels both read this. */
#define SPREAD 100
typedef struct {
  char tag;
  long count;
  float scale;
} Shape;
