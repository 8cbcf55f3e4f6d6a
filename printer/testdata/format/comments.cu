/* A file's
 * head. */
void f(int a, // the first
       int b /* inline */, int /*unnamed*/)
{ // opens
        /* moves with
         * its code */
        int x=1; // one
        int longer=2;   // two,
                        // continued
        /* before */ g(/*first=*/1,/* second */2);
        call( // why
          x,
          // alone
          longer);
        if(x) // no brace here
        {
          x=0;
          // last
        }
        // between
        else { /* nothing */ }
        x=a // left
          +b;
        // clang-format off
        int   table[] = { 1,0,
                          0,1 };
        // clang-format on
        x=table[0];
        g(1,
#ifdef WIDE
          2,
#endif
          3);
}
void empty(){/* nothing */}
// the end
