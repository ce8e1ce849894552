/* One function for each table: it takes its filters from the query, and says what the fields and
 * the rows are. Paging and the format are left to tables.c. */
#ifndef RESULTS_TABLES_H
#define RESULTS_TABLES_H

#include "results/reading.h"

typedef bool table_builder(reading *result, options *query, table *rows);

table_builder tables_partition, tables_memberships, tables_views;     /* node_tables.c */
table_builder tables_edges, tables_community_links, tables_histogram; /* edge_tables.c */
table_builder tables_communities;                                     /* community_table.c */
table_builder tables_levels, tables_series, tables_trajectory;        /* step_tables.c */

#endif
