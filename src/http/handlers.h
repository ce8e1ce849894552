/* One function a route; routes.c says which. */
#ifndef HTTP_HANDLERS_H
#define HTTP_HANDLERS_H

#include "http/exchange.h"

/* graphs.c */
bool post_graph(exchange *call);
bool list_graphs(exchange *call);
bool get_graph(exchange *call);
bool delete_graph(exchange *call);
bool export_graph(exchange *call);
bool post_sample(exchange *call);

/* jobs.c */
bool post_job(exchange *call);
bool list_jobs(exchange *call);
bool get_job(exchange *call);
bool cancel_job(exchange *call);
bool delete_job(exchange *call);

/* tables.c */
bool get_table(exchange *call);
bool export_result(exchange *call);
bool compare_jobs(exchange *call);

/* events.c */
bool get_events(exchange *call);

/* catalogue.c */
bool list_algorithms(exchange *call);
bool list_samples(exchange *call);
bool get_contract(exchange *call);

/* page.c */
bool get_page(exchange *call);

/* health.c */
bool get_health(exchange *call);
bool get_readiness(exchange *call);
bool get_metrics(exchange *call);

#endif
