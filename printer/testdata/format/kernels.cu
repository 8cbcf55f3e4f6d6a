// Kernels, launches and the host code around them.
#include <cstdio>
#define TILE   16  // a directive keeps its text
#define DEVICE_FUNCTION __attribute__((device)) inline
#define CHECK(call) do { if ((call) != cudaSuccess) \
      fail(#call); } while (0)
#define QUOTE(x) #x



__attribute__((constant))   float gain[2]={1.f,2.f};
__declspec(__device__) int hits;
int last __attribute__((device));
__attribute__((device,noinline)) int two(){return 2;}
__attribute__((address_space(3))) int*numbered;

template<typename T,int N=4> __attribute__((global)) void __launch_bounds__(256,2) multiply(const T*__restrict__ left,const T*__restrict__ right,T*out,int rows,int columns)
{
__attribute__((shared)) T tile[TILE][TILE+1];
	int x=blockIdx.x*blockDim.x+threadIdx.x,y=blockIdx.y;
if(x>=columns)return;
    #pragma unroll
for(int k=0;k<N;++k)
{


tile[threadIdx.y][threadIdx.x]=left[(y*rows+k)*columns+threadIdx.x]*right[k*columns+x]+gain[0]*- -k;

}
unsigned lane;asm volatile("mov.u32 %0, %%laneid;":"=r"(lane)::"memory");
asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(lane) : "r"(rows), "r"(columns), "r"(x) : "memory");
out[x]=lane<16?tile[0][lane]*static_cast<T>(rows*columns):tile[1][lane-16]*static_cast<T>(rows+columns);
}

int main(int argc,char**argv){
dim3 grid(4,4),block(TILE,TILE);
step<< <grid,block>> >(1);
step< < <grid,block> > >(2);
multiply<float,ELEMENTS_FOR_EACH_THREAD><<<grid,block,0,stream>>>(left,right,out,rows,columns);
CHECK(cudaMemcpyAsync(host_results, device_results, count * sizeof(float), cudaMemcpyDeviceToHost, stream));
auto elapsed=std::chrono::duration_cast<std::chrono::nanoseconds>(stop_time-start_time).count();
std::cout<<"the kernel took "<<elapsed<<" nanoseconds for "<<rows*columns<<" elements"<<std::endl;
puts(QUOTE(a+b));
printf("one line\n" "and another: %" PRIu64 "\n",total);
switch(argc){case 1:usage();break;
case 2:{run(argv[1]);break;}
case 3:
warn();
    // falls through
default:
return 1;}
do{--argc;}while(argc>0);
while(poll());
if(a)b();else if(c){d();}
else
e();
FOR_EACH(i,rows)
    touch(i);
done:return 0;}
