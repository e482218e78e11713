// Knows nothing of MPI.

#include <stdio.h>

int main(void) {
    puts("done");
    return 4;
}
