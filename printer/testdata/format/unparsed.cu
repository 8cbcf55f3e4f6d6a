#ifdef WIDE
void cut(long   n) {
#else
void cut(int   n) {
#endif
      use( n );
}
void whole( ){
#if FAST
    x=1;
#else
    x=2;
#endif
    y=
#if FAST
       1+1
#else
       2+2
#endif
    ;
       this   is @ not   code;
    z=3;
#if 0
    notes,   not code
#endif
    z=4;
    RUN(a=1;   b=2);
    REDUCE(+,z);
}
BEGIN_NAMESPACE

struct Inside{};
