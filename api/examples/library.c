/* Finds communities with libfaultline alone: no server, HTTP or database.
 *
 *     cc library.c $(pkg-config --cflags --libs faultline) -o library
 */
#include <faultline/faultline.h>
#include <stdio.h>

static const char *const friendships[][2] = {
    {"Ada", "Bo"},  {"Bo", "Cy"},   {"Cy", "Ada"},  {"Cy", "Dee"},
    {"Dee", "Eli"}, {"Eli", "Fay"}, {"Fay", "Dee"},
};

static fl_graph *build_graph(fl_error *error)
{
    FL_OWNED(fl_builder) builder = fl_builder_new(NULL, error);
    if (!builder)
        return NULL;
    for (size_t i = 0; i < FL_COUNT(friendships); i++) {
        uint32_t source = fl_builder_node(builder, fl_text_of(friendships[i][0]), true);
        uint32_t target = fl_builder_node(builder, fl_text_of(friendships[i][1]), true);
        if (!fl_builder_edge(builder, source, target))
            return NULL;
    }
    fl_warnings warnings = {0};
    return fl_builder_finish(builder, &warnings);
}

static bool print_communities(fl_error *error)
{
    FL_OWNED(fl_graph) graph = build_graph(error);
    FL_OWNED(fl_pool) pool = graph ? fl_pool_new(2, error) : NULL;
    fl_params params = fl_params_of(fl_algorithm_leiden.params);
    FL_AUTO(fl_result) result = {0};
    if (!pool || !fl_params_set(&params, "seed", 7, error) ||
        !fl_run(&fl_algorithm_leiden, &graph->network, &params, pool, NULL, &result, error))
        return false;

    for (uint32_t node = 0; node < graph->network.node_count; node++)
        printf("%.*s %u\n", FL_QUOTE(fl_scalar_at(&graph->ids, node).text),
               result.communities[node]);
    printf("modularity %.3f\n", result.quality.modularity);
    return true;
}

int main(void)
{
    fl_error error;
    if (print_communities(&error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
