namespace demo {
struct Span { const float *data;
int size; };
enum Mode { Sum,
Product };
__device__ float reduce(const Span &span, Mode mode, float initial_value, float *const partial_results) {
float total = initial_value, *out = (float *)partial_results;
for (int i = 0; i < span.size; ++i) {
switch (mode) {
case Sum:
total += span.data[i];
break;
default: {
total *= span.data[i];
} } }
if (out) { *out = total; } else { report(total,
mode); }
do { wait(); } while (busy());
return total;
}
}
