/* A thread with a connection of its own that passes notifications on.
 *
 * Notifications are lost while the connection is down, and a sender can die between its commit and
 * its message. So the handler also hears of NULL every second, connected or not.
 */
#ifdef WITH_POSTGRES
#include "store/postgres.h"
#include "support/clock.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static const double TICK_S = 1;

typedef struct {
    fl_arena arena;
    const database_config *config;
    message_handler handler;
    void *context;
    void *connection; /* NULL while it is down */
    int stop_signal;
    pthread_t thread;
} listener;

static void hang_up(listener *self)
{
    if (self->connection)
        postgres_driver.disconnect(fl_take(self->connection));
}

/* Also finds out whether a connection that has been quiet is still there. */
static bool subscribe(listener *self, fl_error *error)
{
    if (!self->connection)
        self->connection = postgres_driver.connect(self->config, false, error);
    if (self->connection &&
        !postgres_driver.run_script(self->connection, "LISTEN " SQL_CHANNEL, error))
        hang_up(self);
    return self->connection != NULL;
}

static void deliver(listener *self)
{
    PGconn *link = postgres_link(self->connection);
    bool alive = PQconsumeInput(link);
    for (PGnotify *notice; (notice = PQnotifies(link)); PQfreemem(notice))
        self->handler(self->context, notice->extra);
    if (!alive)
        hang_up(self);
}

/* False when it is time to stop. */
static bool listen_until(listener *self, double deadline)
{
    for (double left; (left = deadline - clock_seconds()) > 0;) {
        if (self->connection)
            deliver(self);
        struct pollfd watched[] = {
            {self->stop_signal, .events = POLLIN},
            {self->connection ? PQsocket(postgres_link(self->connection)) : -1, .events = POLLIN},
        };
        if (poll(watched, FL_COUNT(watched), (int)(left * 1000) + 1) > 0 && watched[0].revents)
            return false;
    }
    return true;
}

static void *run(void *argument)
{
    listener *self = argument;
    fl_error ignored;
    while (listen_until(self, clock_seconds() + TICK_S)) {
        subscribe(self, &ignored);
        self->handler(self->context, NULL);
    }
    return NULL;
}

static void listener_free(listener *self)
{
    hang_up(self);
    if (self->stop_signal >= 0)
        close(self->stop_signal);
    fl_arena arena = self->arena;
    fl_arena_release(&arena);
}
FL_DEFINE_OWNED(listener, listener_free)

void *postgres_listen(const database_config *config, message_handler handler, void *context,
                      fl_error *error)
{
    fl_arena arena = {0};
    FL_OWNED(listener) self = fl_new(&arena, listener, 1);
    if (!fl_arena_ok(&arena, error))
        return NULL;
    *self = (listener){arena, config, handler, context, .stop_signal = eventfd(0, EFD_CLOEXEC)};
    if (!subscribe(self, error))
        return NULL;
    if (self->stop_signal < 0 || pthread_create(&self->thread, NULL, run, self) != 0) {
        fl_set_error(error, FL_UNAVAILABLE, "store_unavailable",
                     "Cannot start listening to PostgreSQL: too many threads or open files.");
        return NULL;
    }
    return fl_take(self);
}

void postgres_stop_listening(void *running)
{
    listener *self = running;
    eventfd_write(self->stop_signal, 1);
    pthread_join(self->thread, NULL);
    listener_free(self);
}
#endif
