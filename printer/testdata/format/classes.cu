namespace outer{namespace inner=::other;

enum class Side:char{Left,Right};
enum Colour{
Red=1, // the first
Green=20, // the second
};
struct Pair{int first;};
typedef struct{float x,y;unsigned flag:1;}Point,*PointPointer;
template<class T,template<class>class Box,typename...Rest>
class Holder final:public Base<T>,private std::vector<std::vector<T> >{
public:
Holder(T first_value,T second_value):first_value_(first_value),second_value_(second_value),count_(0){}
~Holder()=default;
T&operator [] (int i)const noexcept{return items[i];}
explicit operator bool()const;
auto size()const->decltype(sizeof...(Rest));
private:
int Base<T>::*member;void(*callback)(int,...);
};
using Table=int(*)[4];
const int identity[2][2]={{1,0},
{0,1}};
const int primes[]={2,3,5,7,11,13,17,19,23,29,31,37,41,43,47,53,59,61,67,71,73,79,83,89,97,101};
Point origin={.x=0,.y=0};

void for_each(...),use(...);
void run(){
auto twice=[=]__device__(int i){return 2*i;};
for_each(first,last,[&](int i){total+=i;
++count;});
for(auto&[key,value]:table)use(key,value);
try{int*p=new int[4];delete [] p;}catch(const Error&e){throw e.code+1;}
int kind=first_condition_holds?first_result:second_condition_holds?second_result:last_result;
int n=({int t=f();t*t;});
}

} // namespace outer
extern "C"{void entry();}
