// The helper as a program of its own, which the library starts.
#include "import/helper/server.h"

int main(void) {
    kr_helper_serve();
}
