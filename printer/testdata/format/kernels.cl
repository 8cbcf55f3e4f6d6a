typedef struct{float4 position;}Body;
__attribute__((reqd_work_group_size(64,1,1)))
kernel void step(global Body*bodies,__constant float*restrict gain,__local float*scratch,read_only image2d_t image){
__private int i=get_global_id(0);
float*__local cursor;
bodies[i].position.xy=(float2)(1.0f,2.0f)*gain[0];
atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE,memory_order_seq_cst,memory_scope_work_group);
}
int old(a,b) int a;char*b;{return a;}
