#include "base/threads.h"
#include "support/support.h"

TEST(the_strictest_quota_of_a_group_and_its_ancestors_counts) {
    write_file("v2/cpu.max", "max 100000\n");
    write_file("v2/jobs/cpu.max", "250000 100000\n");
    write_file("v2/jobs/render/cpu.max", "800000 100000\n");
    write_file("v2/jobs/render/step/cpu.max", "max 100000\n");
    write_file("v2/jobs/other/cpu.max", "50000 100000\n");
    write_file("member", "0::/jobs/render/step\n");
    assert_int_equal(kr_threads_quota("member", "v2"), 3);
    write_file("member", "0::/jobs/other\n");
    assert_int_equal(kr_threads_quota("member", "v2"), 1);
    write_file("member", "0::/\n");
    assert_true(kr_threads_quota("member", "v2") == SIZE_MAX);
}

TEST(version_1_has_a_tree_for_the_cpu_controller) {
    write_file("v1/cpu/cpu.cfs_quota_us", "-1\n");
    write_file("v1/cpu/job/cpu.cfs_quota_us", "200000\n");
    write_file("v1/cpu/job/cpu.cfs_period_us", "50000\n");
    write_file("v1/cpu/pinned/cpu.cfs_quota_us", "1\n");
    write_file("v1/cpu/pinned/cpu.cfs_period_us", "1\n");
    write_file("member", "5:cpuset:/pinned\n4:cpu,cpuacct:/job\n0::/job\n");
    assert_int_equal(kr_threads_quota("member", "v1"), 4);
}

TEST(a_container_that_sees_the_host_s_path_finds_its_quota_at_the_top) {
    write_file("top/cpu.max", "200000 100000\n");
    write_file("member", "0::/docker/0123abcd\n");
    assert_int_equal(kr_threads_quota("member", "top"), 2);
    assert_int_equal(kr_threads_quota("absent", "top"), 2);
}

RUN_TESTS(T(the_strictest_quota_of_a_group_and_its_ancestors_counts),
          T(version_1_has_a_tree_for_the_cpu_controller),
          T(a_container_that_sees_the_host_s_path_finds_its_quota_at_the_top))
