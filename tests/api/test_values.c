/* How the values in a job's request are understood, repeated and refused. */
#include "tests/api/harness.h"

TEST(a_job_names_its_truth)
{
    server *api = start_server();
    const char *job = "{'nodes':[{'id':1,'club':'a','truth':0},{'id':2}],'edges':[[1,2]]%s}";
    assert_matches(run_job(api, job, ""), "{'summary':{'truth_attribute':'truth'}}");
    assert_matches(run_job(api, job, ",'truth':'club'"), "{'summary':{'truth_attribute':'club'}}");
    assert_matches(run_job(api, job, ",'truth':{'1':0}"), "{'summary':{'truth_attribute':null}}");
}

TEST(a_long_wrong_value_is_quoted)
{
    server *api = start_server();
    assert_problem(post(api, "/v1/jobs", "{'edges':[],'params':{'seed':'%s'}}", repeated("x", 999)),
                   422, "seed is \"xxx");
}

TEST(a_label_is_the_same_however_its_number_is_spelt)
{
    server *api = start_server();
    json_t *job = run_on(api, upload_json(api, "[[1,2],[2,3],[3,4]]"), "evaluate",
                         "'labels':{'1':1,'2':1.0,'3':10e-1,'4':2}");
    assert_matches(job, "{'summary':{'communities':2,'singletons':1}}");
}

TEST(each_number_comes_back_as_it_was_written)
{
    server *api = start_server();
    reply *answer = post(api, "/v1/jobs?algorithm=ser&K=4.1&h=0.30000000000000004", TRIANGLES);
    assert_contains(answer->body.bytes, "\"K\":4.1,");
    assert_contains(answer->body.bytes, "\"h\":0.30000000000000004,");
}

TEST(a_parameter_of_another_algorithm_names_it)
{
    server *api = start_server();
    assert_problem(post(api, "/v1/jobs?K=5", TRIANGLES), 422, "algorithm=ser takes K");
    assert_problem(post(api, "/v1/jobs", "{'edges':[],'params':{'resolution':2}}"), 422,
                   "algorithm=leiden takes resolution");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_job_names_its_truth),
        API_TEST(a_long_wrong_value_is_quoted),
        API_TEST(a_label_is_the_same_however_its_number_is_spelt),
        API_TEST(each_number_comes_back_as_it_was_written),
        API_TEST(a_parameter_of_another_algorithm_names_it),
    };
    return run_api_tests(tests);
}
