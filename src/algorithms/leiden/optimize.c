/* The outer loops of the Leiden algorithm, and its memory. */
#include "algorithms/leiden/phases.h"
#include "core/random.h"

enum { MIN_RUNS = 8192, LONGEST_RUN = 16, HUB_FACTOR = 4 };

static tally *new_tallies(fl_arena *arena, size_t nodes, unsigned threads)
{
    tally *tallies = fl_new(arena, tally, threads);
    for (unsigned slot = 0; tallies && slot < threads; slot++)
        tallies[slot] = (tally){
            .labels = fl_new(arena, uint32_t, nodes),
            .weights = fl_new(arena, double, nodes),
            .row = fl_new(arena, uint32_t, nodes),
            .sums = fl_new(arena, double, nodes),
            .counts = fl_new(arena, uint32_t, nodes),
        };
    return tallies;
}

static size_t array_bytes(const fl_network *network, unsigned threads)
{
    return (56 + 28 * (size_t)threads) * (network->node_count + (size_t)32);
}

fl_optimizer *fl_optimizer_new(const fl_context *context, const fl_network *network)
{
    size_t nodes = network->node_count + (size_t)1;
    FL_AUTO(fl_arena) arena = {0};
    fl_optimizer *optimizer = fl_new(&arena, fl_optimizer, 1);
    fl_arena_reserve(&arena, array_bytes(network, fl_pool_threads(context->pool)));
    fl_optimizer arrays = {
        .tallies = new_tallies(&arena, nodes, fl_pool_threads(context->pool)),
        .order = fl_new(&arena, uint32_t, nodes),
        .communities = fl_new(&arena, uint32_t, nodes),
        .pieces = fl_new(&arena, uint32_t, nodes),
        .masses = fl_new(&arena, double, nodes),
        .leads = fl_new(&arena, double, nodes),
        .sizes = fl_new(&arena, uint32_t, nodes),
        .queue = fl_new(&arena, uint32_t, nodes),
        .vacant = fl_new(&arena, uint32_t, nodes),
        .starts = fl_new(&arena, uint32_t, nodes),
        .members = fl_new(&arena, uint32_t, nodes),
        .positions = fl_new(&arena, uint32_t, nodes),
        .proposals = fl_new(&arena, proposal, nodes / MIN_BATCHES + 1),
    };
    if (!fl_arena_ok(&arena, context->error))
        return NULL;
    *optimizer = arrays;
    optimizer->arena = arena;
    arena = (fl_arena){0};
    return optimizer;
}

void fl_optimizer_free(fl_optimizer *optimizer)
{
    fl_arena_release(&optimizer->storage[0]);
    fl_arena_release(&optimizer->storage[1]);
    fl_arena_release(&optimizer->arena);
}

double fl_optimizer_bytes(const fl_network *network, unsigned threads)
{
    size_t storage = 27 * (size_t)network->edge_count + 20 * (size_t)network->node_count +
                     16384 * (size_t)threads;
    return (double)(fl_reserved_bytes(array_bytes(network, threads)) +
                    2 * fl_reserved_bytes(storage));
}

/* A random order, but for two things. A large graph goes in short runs of nodes, whose rows share
 * cache lines. And hubs come last, once their neighbours have formed communities for them to
 * choose among, which gives more modularity on graphs that have them. */
static void shuffle_order(fl_optimizer *optimizer)
{
    const pass_graph *graph = &optimizer->graph;
    uint32_t count = graph->node_count, length = FL_MIN(1 + count / MIN_RUNS, LONGEST_RUN);
    uint32_t run_count = (count + length - 1) / length, *runs = optimizer->queue;
    for (uint32_t run = 0; run < run_count; run++) {
        uint32_t place = fl_below(fl_next_random(&optimizer->random), run + 1);
        runs[run] = runs[place];
        runs[place] = run * length;
    }
    uint64_t hub_degree = (uint64_t)HUB_FACTOR * graph->arc_count / FL_MAX(count, 1);
    uint32_t front = 0, back = count;
    for (uint32_t run = 0; run < run_count; run++) {
        for (uint32_t node = runs[run]; node < FL_MIN(runs[run] + length, count); node++) {
            bool is_hub = graph->ends[node] - graph->begins[node] > hub_degree;
            optimizer->order[is_hub ? --back : front++] = node;
        }
    }
}

static void start_from(fl_optimizer *optimizer, const fl_network *network, const uint32_t *labels)
{
    optimizer->graph = (pass_graph){
        .node_count = network->node_count,
        .arc_count = 2 * network->edge_count,
        .begins = network->offsets,
        .ends = network->offsets + 1,
        .neighbors = network->neighbors,
        .weights = network->arc_weights,
        .masses = optimizer->search->objective.masses,
        .inertia = optimizer->search->inertia,
    };
    memcpy(optimizer->communities, labels, network->node_count * sizeof *labels);
}

/* Where no merger inside a community gains, its connected parts merge all the same. So the passes
 * end with one node for each connected part of each community. */
static bool move_and_refine(fl_optimizer *optimizer)
{
    shuffle_order(optimizer);
    return fl_move_nodes(optimizer) && fl_refine(optimizer, optimizer->search->objective.penalty) &&
           (optimizer->piece_count < optimizer->graph.node_count || fl_refine(optimizer, 0));
}

static bool iterate(fl_optimizer *optimizer, const fl_network *network, uint32_t *labels,
                    fl_levels *passes)
{
    start_from(optimizer, network, labels);
    fl_label_singletons(labels, network->node_count);
    uint32_t recorded = network->node_count;
    for (unsigned pass = 0;; pass++) {
        if (!move_and_refine(optimizer))
            return false;
        if (optimizer->piece_count == optimizer->graph.node_count)
            return true;
        for (uint32_t node = 0; node < network->node_count; node++)
            labels[node] = optimizer->pieces[labels[node]];
        /* A pass that changes little is not worth a level, and this bounds their number. */
        if (passes && optimizer->piece_count <= recorded / 2) {
            if (!fl_levels_add(passes, labels, optimizer->context->error))
                return false;
            recorded = optimizer->piece_count;
        }
        if (!fl_aggregate(optimizer, &optimizer->storage[pass % 2]))
            return false;
        fl_report_progress(optimizer->context, (pass + 1.0) / (pass + 2.0));
    }
}

bool fl_optimize(const fl_context *context, fl_optimizer *optimizer, const fl_network *network,
                 const fl_search *search, uint32_t *labels, fl_levels *passes)
{
    optimizer->search = search;
    optimizer->random = fl_mix(context->seed);
    double count = search->iterations;
    for (uint32_t done = 0; done < search->iterations; done++) {
        fl_context phase = fl_phase(context, done / count, (done + 1) / count);
        optimizer->context = &phase;
        bool finished =
            iterate(optimizer, network, labels, done + 1 == search->iterations ? passes : NULL);
        optimizer->context = NULL;
        if (!finished)
            return false;
    }
    return true;
}

bool fl_polish(const fl_context *context, fl_optimizer *optimizer, const fl_network *network,
               const fl_search *search, uint32_t *labels)
{
    optimizer->context = context;
    optimizer->search = search;
    optimizer->random = fl_mix(context->seed);
    start_from(optimizer, network, labels);
    shuffle_order(optimizer);
    if (!fl_move_nodes(optimizer))
        return false;
    memcpy(labels, optimizer->communities, network->node_count * sizeof *labels);
    return true;
}
