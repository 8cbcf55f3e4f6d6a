// Built as OpenCL C, and as C++ for OpenCL.
__global int counter = 42;
__global int shared_total = 1;
__global int managed[2];
__global float large[100000];
__constant int primes[3] = {2, 3, 5};
KERNPORT_SYMBOL(counter, counter)
KERNPORT_SYMBOL(shared_total, shared_total)
KERNPORT_SYMBOL(managed, managed)
KERNPORT_SYMBOL(large, large)
KERNPORT_SYMBOL(primes, primes)

__kernel void count(int step) {
  counter += step * primes[step & 1];
  shared_total *= 2;
  managed[0] += managed[1];
  large[99999] += large[0];
}
