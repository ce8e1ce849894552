/* Servers as child processes, and the databases under them. */
#include "tests/api/harness.h"

#include <sqlite3.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned names_given;

const char *faultline_binary(void)
{
    return getenv("FAULTLINE_BINARY") ?: "build/faultline";
}

static const char *maintenance_database(void)
{
    return getenv("FAULTLINE_TEST_POSTGRES") ?: "";
}

bool on_postgres(void)
{
    return *maintenance_database() != '\0';
}

void skip_unless_sqlite(void)
{
    if (on_postgres())
        skip();
}

static int note_first_value(void *value, int count, char **row, char **names)
{
    (void)count, (void)names;
    *(const char **)value = text("%s", row[0] ?: "");
    return 0;
}

const char *run_sql(const char *database, const char *sql)
{
    if (strstr(database, "://")) {
        setenv("SQL", sql, true);
        char *rows = text("\n%s", output_of("psql -XqAtc \"$SQL\" '%s'", database));
        char *last = strrchr(rows, '\n');
        *last = '\0';
        last = last == rows ? rows : strrchr(rows, '\n') + 1;
        return strsep(&last, "|");
    }
    const char *value = "";
    sqlite3 *handle;
    sqlite3_open(database, &handle);
    sqlite3_busy_timeout(handle, PATIENCE_S * 1000);
    int status = sqlite3_exec(handle, sql, note_first_value, &value, NULL);
    const char *complaint = text("%s", sqlite3_errmsg(handle));
    sqlite3_close(handle);
    if (status != SQLITE_OK)
        fail_with("%s: %s", sql, complaint);
    return value;
}

static bool drop_database(void *name)
{
    run_sql(maintenance_database(), text("DROP DATABASE %s WITH (FORCE)", (char *)name));
    return true;
}

const char *fresh_database(void)
{
    char *name = text("faultline_test_%d_%u", getpid(), names_given++);
    if (!on_postgres())
        return scratch_path(text("%s.db", name));
    const char *url = maintenance_database();
    run_sql(url, text("CREATE DATABASE %s", name));
    at_test_end(drop_database, name);
    return text("%s%cdbname=%s", url, strchr(url, '?') ? '&' : '?', name);
}

const char *server_log(const server *api)
{
    return file_bytes(api->log_path).bytes;
}

/* Settings go by their environment twins, so that a test's own flags and variables win. */
static void spawn(server *api)
{
    const server_options *options = &api->options;
    const char *command =
        text("exec env -u FAULTLINE_API_KEYS -u FAULTLINE_READ_KEYS FAULTLINE_LISTEN=127.0.0.1:0 "
             "FAULTLINE_THREADS=2 FAULTLINE_DB='%s' %s %s serve %s >'%s' 2>>'%s'",
             options->database, options->environment ?: "", faultline_binary(),
             options->flags ?: "", api->output_path, api->log_path);
    write_file(api->output_path, blob_of(""));
    api->pid = fork();
    assert_true(api->pid >= 0);
    if (api->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* not even a test that crashes leaves it behind */
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
}

static bool has_exited(server *api, int *status)
{
    if (waitpid(api->pid, status, WNOHANG) != api->pid)
        return false;
    api->pid = 0;
    return true;
}

/* libpq prints this itself if PostgreSQL is stopped in the middle of a handshake, when there is no
 * connection yet to give a notice processor to. */
static const char libpq_farewell[] =
    "WARNING:  terminating connection due to immediate shutdown command";

/* Says what is wrong instead of failing, so that a teardown gets to the other servers. */
static bool ends_cleanly(server *api, int signal_number)
{
    int status = 0;
    kill(api->pid, signal_number);
    kill(api->pid, SIGCONT);
    for (double since = clock_seconds(); !has_exited(api, &status); usleep(1000))
        if (clock_seconds() - since > PATIENCE_S)
            kill(api->pid, SIGKILL);

    bool clean = status == (signal_number == SIGKILL ? SIGKILL : 0);
    if (!clean)
        fprintf(stderr, "the server ended with wait status %#x\n", status);
    char *log = text("%s", server_log(api));
    for (const char *line; (line = strsep(&log, "\n"));) {
        if (*line && *line != '{' && strcmp(line, libpq_farewell) != 0) {
            fprintf(stderr, "server: %s\n", line);
            clean = false;
        }
    }
    return clean;
}

static bool finish_server(void *subject)
{
    server *api = subject;
    return api->pid == 0 || ends_cleanly(api, SIGTERM);
}

server *spawn_server(server_options options)
{
    server *api = scratch_bytes(sizeof *api);
    api->options = options;
    api->options.database = options.database ?: fresh_database();
    api->output_path = scratch_path(text("server-%u.out", names_given++));
    api->log_path = text("%s.log", api->output_path);
    spawn(api);
    at_test_end(finish_server, api);
    return api;
}

/* False if it exits first. */
static bool comes_to_listen(server *api, int *status)
{
    eventually(strchr(file_bytes(api->output_path).bytes, '\n') || has_exited(api, status));
    return api->pid != 0;
}

server *await_server(server *api)
{
    int status = 0;
    if (!comes_to_listen(api, &status))
        fail_with("the server exited with wait status %#x:\n%s", status, server_log(api));
    const char *line = file_bytes(api->output_path).bytes;
    char url[128];
    if (sscanf(line, "listening on %127s", url) != 1)
        fail_with("the server printed: %s", line);
    api->port = (int)strtol(strrchr(url, ':') + 1, NULL, 10);
    api->url = text("%.*s://127.0.0.1:%d", (int)strcspn(url, ":"), url, api->port);
    return api;
}

const char *await_refusal(server *api)
{
    int status = 0;
    if (comes_to_listen(api, &status))
        fail_with("the server started with: %s", api->options.flags ?: "no flags");
    const char *log = server_log(api);
    if (!WIFEXITED(status) || WEXITSTATUS(status) == 0 || strstr(log, "Sanitizer"))
        fail_with("the server ended with wait status %#x:\n%s", status, log);
    return log;
}

void stop_server(server *api)
{
    assert_true(api->pid > 0 && ends_cleanly(api, SIGTERM));
}

void kill_server(server *api)
{
    assert_true(api->pid > 0 && ends_cleanly(api, SIGKILL));
}

void restart_server(server *api)
{
    if (api->pid != 0)
        stop_server(api);
    spawn(api);
    await_server(api);
}

/* The run time that the server's threads have had, in clock ticks. */
static const char *processor_time(const server *api)
{
    return output_of("cut -d' ' -f14,15 /proc/%d/stat", api->pid);
}

bool is_resting(const server *api)
{
    const char *before = processor_time(api);
    usleep(50000);
    return strcmp(before, processor_time(api)) == 0;
}
