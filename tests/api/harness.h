/* Drives the real binary over HTTP.
 *
 *     TEST(finds_two_triangles)
 *     {
 *         server *api = start_server(.flags = "--workers 1");
 *         json_t *job = run_job(api, "{'edges':" TRIANGLES ",'algorithm':'leiden'}");
 *         assert_matches(job, "{'summary':{'communities':2}}");
 *         assert_problem(get(api, "/v1/jobs/%s/nonsense", id_of(job)), 404, "nonsense");
 *     }
 *
 * Whatever these functions return lasts until the test ends, and nothing needs freeing. They fail
 * the test rather than return an error, so they are for its own thread. JSON in a format string is
 * written with ' for ". When a test ends, each of its servers must exit cleanly on SIGTERM having
 * logged nothing but JSON, which is how a sanitizer's report fails the test. Every reply must fit
 * api/openapi.yaml.
 *
 * FAULTLINE_BINARY names the binary. Where FAULTLINE_TEST_POSTGRES holds the URL of a maintenance
 * database, servers get PostgreSQL databases. ONLY='*pattern*' picks tests by name.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "support/clock.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <sys/types.h>

#define API_TEST(name) cmocka_unit_test_teardown(name, end_api_test)
#define run_api_tests(tests)                                                                       \
    (cmocka_set_test_filter(getenv("ONLY")), cmocka_run_group_tests(tests, NULL, NULL))
int end_api_test(void **state);

/* ---- What lasts for one test (scratch.c) ---- */

/* The longest that anything is waited for. Generous, since no test asserts a speed. */
enum { PATIENCE_S = 120 };

/* Polls until the condition holds. */
#define eventually(condition)                                                                      \
    for (double since_ = clock_seconds(); !(condition);)                                           \
    pause_or_give_up(since_, #condition)
void pause_or_give_up(double since, const char *condition);

/* Inside a variadic function, hands its format and arguments to one that takes a va_list. */
#define FORMATTED(function, format)                                                                \
    __extension__({                                                                                \
        va_list arguments_;                                                                        \
        va_start(arguments_, format);                                                              \
        char *formatted_ = function(format, arguments_);                                           \
        va_end(arguments_);                                                                        \
        formatted_;                                                                                \
    })

/* Calls run last first. One that returns false fails the test. */
void at_test_end(bool (*finish)(void *), void *subject);
void *scratch_bytes(size_t size); /* zeroed */
char *text(const char *format, ...) FL_PRINTF(1);
char *text_from(const char *format, va_list arguments);
char *repeated(const char *piece, size_t times);
size_t occurrences(const char *whole, const char *part);
const char *scratch_path(const char *name);

typedef struct {
    const char *bytes; /* with a NUL after them */
    size_t length;
} blob;

blob blob_of(const char *string);
blob keep_buffer(fl_buffer *buffer); /* takes its bytes */
blob file_bytes(const char *path);   /* as they are on disk */
blob gzipped(blob plain);
void write_file(const char *path, blob content);

typedef struct {
    int status;
    const char *output; /* standard output and error together */
} command_result;

command_result shell(const char *format, ...) FL_PRINTF(1);

/* The output of a command that must succeed. */
const char *output_of(const char *format, ...) FL_PRINTF(1);
void skip_without_program(const char *name);

/* ---- JSON (values.c) ---- */

json_t *keep(json_t *value);
json_t *json(const char *format, ...) FL_PRINTF(1);
char *json_text_from(const char *format, va_list arguments);
const char *dump(const json_t *value);

/* A path is such as "summary.nodes" or "partition.0.node". */
json_t *at(const json_t *value, const char *path);
double number_at(const json_t *value, const char *path);
const char *text_at(const json_t *value, const char *path);
const char *id_of(const json_t *value);

/* One member of each row, as an array. */
json_t *column(const json_t *rows, const char *name);

/* The first row that matches the pattern, or NULL; and how many do. */
json_t *find_row(const json_t *rows, const char *pattern, ...) FL_PRINTF(2);
size_t count_rows(const json_t *rows, const char *pattern, ...) FL_PRINTF(2);

/* Objects may have more members than the pattern, arrays may not; numbers agree to 1e-6. */
bool matches(const json_t *value, const json_t *pattern);
void assert_matches(const json_t *value, const char *pattern, ...) FL_PRINTF(2);
void assert_same_json(const json_t *first, const json_t *second);

/* ---- Servers and their databases (server.c) ---- */

typedef struct {
    const char *flags;       /* shell words, such as "--workers 1" */
    const char *environment; /* shell words, such as "FAULTLINE_API_KEYS=a,b" */
    const char *database;    /* a fresh one unless given */
} server_options;

typedef struct {
    server_options options; /* a restart uses these, so a test may change them */
    const char *key;        /* sent with each request unless NULL */
    const char *authority;  /* a certificate file for TLS, or NULL */
    const char *url;        /* such as http://127.0.0.1:40001; a restart changes it */
    int port;
    pid_t pid; /* 0 while it is down */
    const char *output_path, *log_path;
    void *client;
} server;

#define start_server(...) await_server(spawn_server((server_options){__VA_ARGS__}))
server *spawn_server(server_options options); /* does not wait for it */
server *await_server(server *api);
void stop_server(server *api);             /* SIGTERM, and it must exit cleanly */
void kill_server(server *api);             /* SIGKILL */
void restart_server(server *api);          /* on the same database; stops it first if it is up */
const char *server_log(const server *api); /* of all its lives */

/* Whether it uses no processor time for a moment. */
bool is_resting(const server *api);

/* What a server says as it exits with a failure instead of listening. */
#define refusal_to_start(...) await_refusal(spawn_server((server_options){__VA_ARGS__}))
const char *await_refusal(server *api);

const char *faultline_binary(void);
const char *fresh_database(void);
bool on_postgres(void);
void skip_unless_sqlite(void);

/* The first value of the last row, or "". For either kind of database. */
const char *run_sql(const char *database, const char *sql);

/* ---- Requests (client.c) ---- */

typedef struct {
    const char *method; /* GET, or POST where there is a body, unless given */
    const char *path;
    blob body;
    const char *headers[4]; /* such as "Accept: text/csv" */
    bool may_break;         /* a broken connection gives status 0 instead of failing the test */
} request;

typedef struct {
    const char *method, *path;
    long status;
    const char *headers;
    blob body;    /* as it came, even if gzipped */
    json_t *json; /* NULL unless the body is JSON */
} reply;

#define ask(api, ...) send_request(api, (request){__VA_ARGS__})
reply *send_request(server *api, request sent);
reply *get(server *api, const char *path, ...) FL_PRINTF(2);
reply *delete_at(server *api, const char *path, ...) FL_PRINTF(2);
reply *post(server *api, const char *path, const char *json_format, ...) FL_PRINTF(3);

/* NULL where the reply has none. */
const char *header(const reply *answer, const char *name);

/* Requires the status, and gives the JSON, if any. */
json_t *expect(const reply *answer, long status);

/* Requires a problem with this status whose detail mentions `part`. */
json_t *assert_problem(const reply *answer, long status, const char *part);

/* The `part` of a problem that offers this name in place of a misspelt one. */
#define SUGGESTING(name) "mean \"" name "\""

/* A bare connection, for clients that wait, trickle or leave. */
typedef struct {
    int socket;
    fl_buffer received;
} connection;

connection *connect_to(const server *api);
connection *begin_get(const server *api, const char *path, ...) FL_PRINTF(2);
bool transmit(connection *link, const char *bytes); /* false once the server has hung up */
void hang_up(connection *link);

/* All that has come, once that holds `part`, or for NULL once the server has hung up. */
const char *receive_until(connection *link, const char *part);

/* ---- Graphs and jobs in one line (shortcuts.c) ---- */

/* Two triangles, {0,1,2} and {3,4,5}, joined by the edge 2-3. */
#define TRIANGLES "[[0,1],[0,2],[1,2],[2,3],[3,4],[3,5],[4,5]]"

/* Edge lists. Node i is in clique i / size. */
blob ring_edges(unsigned nodes);
blob clique_ring_edges(unsigned cliques, unsigned size);

json_t *upload(server *api, blob body);
const char *upload_json(server *api, const char *json_format, ...) FL_PRINTF(2); /* gives the id */
const char *add_sample(server *api, const char *name_and_query);                 /* gives the id */

/* These take the body of the request. The first gives the id, the second a job that succeeded. */
const char *submit_job(server *api, const char *json_format, ...) FL_PRINTF(2);
json_t *run_job(server *api, const char *json_format, ...) FL_PRINTF(2);

/* `params` are the members of a JSON object, such as "'K':5". */
json_t *run_on(server *api, const char *graph_id, const char *algorithm, const char *params);

/* Gives the id of a job that would run for many minutes. The second waits until it is running. */
const char *submit_long_job(server *api);
const char *start_long_job(server *api);

json_t *get_job(server *api, const char *id);
bool job_is(server *api, const char *id, const char *status);
json_t *await_job(server *api, const char *id); /* however it ends */
void cancel_job(server *api, const char *id);

/* The rows of a table, such as "partition" or "edges?sort=reliability". */
json_t *rows_of(server *api, const json_t *job, const char *table_and_query);

/* Every table of a job as CSV, to compare one result with another. */
const char *all_tables(server *api, const json_t *job);

/* A line of /metrics, by its name and any labels. */
double metric(server *api, const char *name);

#endif
