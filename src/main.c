/* The commands, and how the server's parts are wired together. */
#include "cli/flags.h"
#include "cli/machine.h"
#include "http/access.h"
#include "http/server.h"
#include "support/log.h"

#include <faultline/faultline.h>
#include <signal.h>
#include <sodium.h>
#include <unistd.h>

static void exit_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

/* Nothing can interrupt a request that is building a huge graph. It has been promised nothing, and
 * all that has been is on disk. */
static void limit_the_farewell(void)
{
    signal(SIGALRM, exit_at_once);
    alarm(SERVER_LAST_REPLIES_S + 1);
}

static void maintain_until_signalled(const sigset_t *stop_signals, server *http, store *stored)
{
    const char *last_failure = NULL; /* so that an outage is one line, not one a second */
    while (sigtimedwait(stop_signals, NULL, &(struct timespec){.tv_sec = 1}) < 0) {
        server_maintain(http);
        fl_error error = {0};
        if (store_maintain(stored, &error))
            error.code = NULL;
        else if (error.code != last_failure)
            log_failure("maintenance", &error);
        last_failure = error.code;
    }
}

static bool serve(const settings *chosen, fl_error *error)
{
    /* Blocked before any thread starts, so that only this one hears them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);

    listener socket;
    if (!listener_open(chosen->listen, !access_has_keys(chosen) && !chosen->no_auth, &socket,
                       error))
        return false;
    watch_list changes = {.lock = PTHREAD_MUTEX_INITIALIZER};
    store_config storage = {.location = chosen->db,
                            .memory_bytes = chosen->memory,
                            .lease_s = chosen->lease,
                            .retention_s = chosen->retention,
                            .on_change = watch_notify,
                            .listener = &changes};
    FL_OWNED(store) stored = store_open(&storage, error);
    FL_OWNED(workers) team = stored ? workers_start(stored, &changes, chosen, error) : NULL;
    FL_OWNED(server) http =
        team ? server_start(&socket, chosen, stored, &changes, team, error) : NULL;
    if (!http)
        return false;

    printf("listening on %s://%s\n", chosen->tls_cert ? "https" : "http", socket.address);
    fflush(stdout);
    log_event("info", "start",
              json_pack("{s:s, s:s, s:i, s:i, s:I}", "version", FL_VERSION, "address",
                        socket.address, "workers", (int)chosen->workers, "threads",
                        (int)chosen->threads, "memory_bytes", (json_int_t)chosen->memory));
    maintain_until_signalled(&stop_signals, http, stored);

    log_event("info", "stop", NULL);
    server_drain(http);
    workers_stop(team); /* before the waits end, so that those jobs that finish are answered */
    limit_the_farewell();
    return true;
}

static bool has_target(const settings *chosen, fl_error *error)
{
    return chosen->to || fl_fail(error, FL_INVALID, "invalid_flag", "Say where to, with --to.");
}

static bool backup(const settings *chosen, fl_error *error)
{
    return has_target(chosen, error) && store_backup(chosen->db, chosen->to, error);
}

static bool copy(const settings *chosen, fl_error *error)
{
    return has_target(chosen, error) && store_copy(chosen->db, chosen->to, error);
}

static const struct {
    const char *name;
    bool (*run)(const settings *chosen, fl_error *error);
    const char *usage;
} commands[] = {
    {"serve", serve, "[flags]                       answer requests and run jobs"},
    {"backup", backup, "--db FILE --to FILE          copy a store, even while it is served"},
    {"copy", copy, "--db FILE --to postgresql://   move a store into PostgreSQL, ids kept"},
};

static void print_usage(FILE *out)
{
    fputs("Faultline finds communities in graphs, over HTTP.\n\n", out);
    for (size_t i = 0; i < FL_COUNT(commands); i++)
        fprintf(out, "  faultline %s %s\n", commands[i].name, commands[i].usage);
    fputs("  faultline version\n\nFlags, with their defaults:\n", out);
    flags_print_help(out);
}

static bool is_asked_for(char **arguments, const char *name)
{
    for (char **each = arguments; *each; each++)
        if (strcmp(*each + strspn(*each, "-"), name) == 0 && (each == arguments || **each == '-'))
            return true;
    return false;
}

int main(int count, char **arguments)
{
    enum { EXIT_USAGE = 2 };
    if (is_asked_for(arguments + 1, "version"))
        return puts("faultline " FL_VERSION) < 0;
    size_t chosen_command = 0;
    while (count > 1 && chosen_command < FL_COUNT(commands) &&
           strcmp(commands[chosen_command].name, arguments[1]) != 0)
        chosen_command++;
    bool help = is_asked_for(arguments + 1, "help") || is_asked_for(arguments + 1, "h");
    if (help || count < 2 || chosen_command == FL_COUNT(commands)) {
        print_usage(help ? stdout : stderr);
        return help ? EXIT_SUCCESS : EXIT_USAGE;
    }

    if (sodium_init() < 0)
        return EXIT_FAILURE;
    json_object_seed(0); /* not safe to leave to the first of many threads */
    machine_prepare();
    FL_AUTO(fl_arena) arena = {0};
    settings chosen;
    fl_error error;
    bool understood = flags_read(arguments + 2, &chosen, &arena, &error);
    if (understood && commands[chosen_command].run(&chosen, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "faultline: %s\n", error.message);
    return understood ? EXIT_FAILURE : EXIT_USAGE;
}
