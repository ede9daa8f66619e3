/* All that Valve's loader asks of a runtime's library. The object itself is built in abi.py. */
#include <stdlib.h>

void *VRClientCoreFactory(const char *name, int *code) {
    *code = 0;
    return (void *)strtoull(getenv("STANDIN_CORE"), NULL, 10);
}
