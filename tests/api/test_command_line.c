/* Flags, their environment twins, and the commands besides `serve`. */
#include "tests/api/harness.h"

#include <unistd.h>

TEST(a_flag_wins_over_its_twin)
{
    const char *database = scratch_path("chosen.db");
    server *api = start_server(.environment = "FAULTLINE_MAX_NODES=2 FAULTLINE_MAX_EDGES=3",
                               .flags = text("--max-nodes=9 --db %s", database));
    expect(ask(api, .path = "/v1/graphs", .body = ring_edges(3)), 201);
    expect(ask(api, .path = "/v1/graphs", .body = ring_edges(4)), 413);
    assert_int_equal(access(database, F_OK), 0);
    assert_string_equal(file_bytes(api->output_path).bytes, text("listening on %s\n", api->url));
}

TEST(a_bad_setting_is_explained)
{
    assert_contains(refusal_to_start(.flags = "--wrokers 2"), "workers");
    assert_contains(refusal_to_start(.flags = "--workers many"), "many");
    assert_contains(refusal_to_start(.flags = "--memory 3X"), "3X");
    assert_contains(refusal_to_start(.flags = "--listen 127.0.0.1:99999"), "99999");
    assert_contains(refusal_to_start(.environment = "FAULTLINE_RETENTION=soon"), "soon");
    assert_contains(refusal_to_start(.database = scratch_path("absent/jobs.db")), "absent/jobs.db");
}

TEST(a_port_in_use_is_reported)
{
    const char *address = text("127.0.0.1:%d", start_server()->port);
    assert_contains(refusal_to_start(.flags = text("--listen %s", address)), address);
}

TEST(the_binary_describes_itself)
{
    assert_contains(output_of("%s version", faultline_binary()), "faultline ");
    assert_contains(output_of("%s --help", faultline_binary()), "--listen");
    command_result misspelt = shell("%s sevre", faultline_binary());
    assert_int_not_equal(misspelt.status, 0);
    assert_contains(misspelt.output, "serve");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_flag_wins_over_its_twin),
        API_TEST(a_bad_setting_is_explained),
        API_TEST(a_port_in_use_is_reported),
        API_TEST(the_binary_describes_itself),
    };
    return run_api_tests(tests);
}
