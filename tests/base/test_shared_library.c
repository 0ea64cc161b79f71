#include "base/shared_library.h"
#include "support/support.h"

static struct { KR_FUNCTION_POINTER(cbrt) } maths;

TEST(a_bound_function_is_the_library_s) {
    kr_shared_library library = kr_shared_library_open("libm.so.6", NULL);
    KR_BIND_FUNCTION(&library, maths, cbrt);
    assert_true(kr_shared_library_is_whole(&library));
    assert_near(maths.cbrt(27), 3, 1e-12);
}

TEST(only_a_required_function_is_missed) {
    kr_shared_library library = kr_shared_library_open("libm.so.6", NULL);
    assert_true(!kr_shared_library_find(&library, "no_such_function"));
    assert_true(kr_shared_library_is_whole(&library));
    assert_true(!kr_shared_library_require(&library, "no_such_function"));
    assert_non_null(strstr(library.fault, "no_such_function"));
}

TEST(a_variable_names_another_file_and_the_first_fault_is_kept) {
    setenv("KEYRENDER_TEST_LIBRARY", "./absent.so", 1);
    kr_shared_library library = kr_shared_library_open("libm.so.6", "KEYRENDER_TEST_LIBRARY");
    assert_true(!kr_shared_library_require(&library, "cbrt"));
    assert_non_null(strstr(library.fault, "absent.so"));
}

RUN_TESTS(T(a_bound_function_is_the_library_s), T(only_a_required_function_is_missed),
          T(a_variable_names_another_file_and_the_first_fault_is_kept))
