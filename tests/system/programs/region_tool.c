// Another tool, which like IPM takes a name after MPI_Pcontrol's level.

#include <stdarg.h>
#include <stdio.h>

int MPI_Pcontrol(int level, ...) {
    va_list rest;
    va_start(rest, level);
    printf("region %s\n", va_arg(rest, const char*));
    va_end(rest);
    return 0;
}
