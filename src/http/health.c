/* What load balancers and Prometheus ask. */
#include "http/handlers.h"

#include <faultline/faultline.h>

bool get_health(exchange *call)
{
    return reply_json(call, MHD_HTTP_OK,
                      json_pack("{s:s, s:s}", "status", "ok", "version", FL_VERSION));
}

bool get_readiness(exchange *call)
{
    if (call->shared->draining)
        return fl_fail(&call->error, FL_UNAVAILABLE, "shutting_down", "The server is stopping.");
    if (store_ping(call->shared->stored, &call->error))
        return get_health(call);
    /* Anybody may ask this, and the store's own message names its host. */
    return fl_fail(&call->error, FL_UNAVAILABLE, "store_unavailable",
                   "The store cannot be reached.");
}

bool get_metrics(exchange *call)
{
    service *shared = call->shared;
    fl_buffer *out = &call->reply.start;
    queue_state queue;
    fl_error unreachable;
    bool store_up = store_queue_state(shared->stored, &queue, &unreachable);
    gauge_print(out, "faultline_store_up", "Whether the store answers.", store_up);
    if (store_up) {
        gauge_print(out, "faultline_jobs_queued", "Jobs waiting in the store.",
                    (double)queue.queued);
        gauge_print(out, "faultline_jobs_running", "Jobs running on all servers of the store.",
                    (double)queue.running);
    }
    memory_usage memory = store_memory(shared->stored);
    gauge_print(out, "faultline_memory_budget_bytes", "The memory budget.",
                (double)memory.capacity);
    gauge_print(out, "faultline_memory_held_bytes", "Budget taken by requests and jobs.",
                (double)memory.held);
    gauge_print(out, "faultline_memory_cached_bytes", "Budget taken by the cache, which yields it.",
                (double)memory.cached);
    gauge_print(out, "faultline_http_connections", "Open connections.",
                (double)shared->connections);
    tally_print(&shared->requests, out);
    workers_print_metrics(shared->team, out);
    return reply_text(call, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", "");
}
