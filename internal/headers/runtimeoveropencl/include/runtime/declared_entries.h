// `kernport run` precompiles this before the runtime. A -D flag would not do, since every unit would need it too.
#define KERNPORT_DECLARE_ENTRIES
