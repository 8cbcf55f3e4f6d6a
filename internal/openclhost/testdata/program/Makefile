LDLIBS := -lOpenCL

main: main.o commands.o
