/* What the operator chose. cli/flags.c describes each field and holds its default. */
#ifndef SUPPORT_SETTINGS_H
#define SUPPORT_SETTINGS_H

#include <faultline/builder.h>

typedef struct {
    const char *listen, *db, *to;
    uint64_t workers, threads, memory;
    double retention, lease;

    uint64_t max_body, max_nodes, max_edges, max_id_length, max_nesting;
    uint64_t max_connections, max_queued, max_steps, max_runs, max_result, min_rate;
    double max_wait, max_run_time, client_timeout;

    bool no_auth;
    const char *api_keys, *read_keys, *cors_origin; /* comma-separated, or NULL */
    const char *tls_cert, *tls_key;
} settings;

static inline fl_limits graph_limits(const settings *chosen)
{
    return (fl_limits){(uint32_t)chosen->max_nodes, (uint32_t)chosen->max_edges,
                       (uint32_t)chosen->max_id_length};
}

#endif
