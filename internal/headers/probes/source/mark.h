// Marks what the user declares for the device. Clang also puts plain constants there by
// itself, and its output does not otherwise tell the two apart.
#undef __device__
#undef __constant__
#undef __managed__
#define __device__ __attribute__((device, annotate("kernport")))
#define __constant__ __attribute__((constant, annotate("kernport")))
// Clang 15 crashes on a managed variable that is marked, and the difference does not count here.
#define __managed__ __device__
