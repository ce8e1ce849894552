/* P = D^-1 A is symmetric in the inner product <x, y> = sum of d_i x_i y_i, and its first
 * eigenvector is constant. So Lanczos on vectors of mean zero finds the second eigenvalue first.
 *
 * Only the last two vectors are kept. The basis then loses its orthogonality, which makes copies
 * of converged eigenvalues but leaves the largest right. A step is one pass over the
 * arcs. Sums are taken over fixed pieces and added in order, so threads do not change them.
 */
#include "algorithms/spectrum/lanczos.h"

#include "algorithms/opinion/walk.h"
#include "core/random.h"

#include <float.h>
#include <math.h>

enum {
    PIECE_NODES = 1024,
    CACHED_NODES = 200000, /* with more, it pays to ask for entries ahead of their use */
    ARCS_AHEAD = FL_ARCS_AHEAD / 4,
};

/* A row of the tridiagonal matrix T that stands for P in the basis so far. */
typedef struct {
    double alpha; /* on the diagonal */
    double beta;  /* joins it to the next row */
} tridiagonal_row;

/* Inner products of the vector being made. */
typedef struct {
    double with_constant, with_current, with_itself;
} inner_products;

typedef struct {
    const fl_eigenproblem *problem;
    fl_pool *pool;
    fl_walk walk;
    uint32_t *places, place_count; /* those of the component */
    double *degrees, volume;

    /* Vectors are stored unnormalised, which saves a pass. `next` starts a step as the previous. */
    double *current, *next;
    double current_norm, previous_norm;
    double mean, overlap; /* how much of the constant and of `current` to take out of `next` */

    inner_products *pieces;
    tridiagonal_row *rows;
    uint32_t row_count;
} lanczos;

static size_t piece_count(uint32_t nodes)
{
    return ((size_t)nodes + PIECE_NODES - 1) / PIECE_NODES;
}

static inner_products sweep(lanczos *state, fl_task *task)
{
    fl_parallel(state->pool, state->place_count, PIECE_NODES, task, state);
    inner_products total = {0};
    for (size_t piece = 0; piece < piece_count(state->place_count); piece++) {
        total.with_constant += state->pieces[piece].with_constant;
        total.with_current += state->pieces[piece].with_current;
        total.with_itself += state->pieces[piece].with_itself;
    }
    return total;
}

static inline double term(const fl_walk *walk, size_t arc, const double *x)
{
    if (walk->node_count > CACHED_NODES)
        __builtin_prefetch(&x[walk->neighbors[arc + ARCS_AHEAD]], 0, 2);
    return (walk->weights ? walk->weights[arc] : 1) * x[walk->neighbors[arc]];
}

/* One entry of P x. */
static inline double row_mean(const fl_walk *walk, const fl_row *row, const double *x)
{
    double sum = 0;
    size_t arc = row->begin;
    for (; arc + 2 <= row->end; arc += 2) {
        sum += term(walk, arc, x) + term(walk, arc + 1, x);
    }
    if (arc < row->end)
        sum += term(walk, arc, x);
    return sum * row->inverse_strength;
}

static void multiply(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const lanczos *state = argument;
    const fl_walk *walk = &state->walk;
    const double scale = 1 / state->current_norm,
                 carried = state->current_norm / state->previous_norm;
    inner_products sums = {0};
    for (size_t i = begin; i < end; i++) {
        uint32_t place = state->places[i];
        double degree = state->degrees[place];
        double value = row_mean(walk, &walk->rows[place], state->current) * scale -
                       carried * state->next[place];
        state->next[place] = value;
        sums.with_constant += degree * value;
        sums.with_current += degree * value * state->current[place];
    }
    state->pieces[begin / PIECE_NODES] = sums;
}

static void orthogonalize(void *argument, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    const lanczos *state = argument;
    inner_products sums = {0};
    for (size_t i = begin; i < end; i++) {
        uint32_t place = state->places[i];
        double value = state->next[place] - state->overlap * state->current[place] - state->mean;
        state->next[place] = value;
        sums.with_itself += state->degrees[place] * value * value;
    }
    state->pieces[begin / PIECE_NODES] = sums;
}

/* Finishes `next` and makes it the current vector. */
static void advance(lanczos *state, double mean, double overlap)
{
    state->mean = mean;
    state->overlap = overlap;
    state->previous_norm = state->current_norm;
    state->current_norm = sqrt(sweep(state, orthogonalize).with_itself);
    double *finished = state->next;
    state->next = state->current;
    state->current = finished;
}

/* Dividing by the root of the degree gives every eigenvector the same expected share. */
static void start_at_random(lanczos *state, uint64_t seed)
{
    const fl_walk *walk = &state->walk;
    double with_constant = 0;
    for (uint32_t place = 0; place < walk->node_count; place++) {
        if (state->problem->components[walk->nodes[place]] != state->problem->component)
            continue;
        double degree = 1 / walk->rows[place].inverse_strength;
        state->places[state->place_count++] = place;
        state->degrees[place] = degree;
        state->next[place] = (fl_unit(fl_mix_pair(seed, walk->keys[place])) - 0.5) / sqrt(degree);
        state->volume += degree;
        with_constant += degree * state->next[place];
    }
    state->current_norm = 1;
    advance(state, with_constant / state->volume, 0);
}

static void add_row(lanczos *state)
{
    inner_products products = sweep(state, multiply);
    double alpha = products.with_current / state->current_norm;
    advance(state, products.with_constant / state->volume, alpha / state->current_norm);
    state->rows[state->row_count++] = (tridiagonal_row){alpha, state->current_norm};
}

/* Eliminates shift - T from the bottom up. All pivots are positive just if `shift` is above every
 * eigenvalue. They also solve (shift - T) y = e_1, so for a shift barely above, y is the top
 * eigenvector, and its last entry says how far that is from an eigenvector of P. */
static bool is_above_spectrum(const lanczos *state, double shift, double *residual)
{
    const tridiagonal_row *row = &state->rows[state->row_count - 1];
    double pivot = shift - row->alpha;
    double last_squared = 1, norm_squared = 1; /* of y from this row down, with 1 in this row */
    while (row > state->rows && pivot > 0) {
        row--;
        double ratio = row->beta / pivot;
        last_squared *= ratio * ratio;
        norm_squared = 1 + norm_squared * ratio * ratio;
        pivot = shift - row->alpha - row->beta * ratio;
    }
    if (pivot > 0)
        *residual = state->current_norm * sqrt(last_squared / norm_squared);
    return pivot > 0;
}

/* The largest eigenvalue of T. P has one within `residual` of it. */
static double top_eigenvalue(const lanczos *state, double *residual)
{
    double low = -2, high = 2;
    while (high - low > 4 * DBL_EPSILON) {
        double middle = (low + high) / 2;
        if (is_above_spectrum(state, middle, residual))
            high = middle;
        else
            low = middle;
    }
    return high;
}

static bool iterate(const fl_context *context, lanczos *state, fl_eigenvalue *found)
{
    const fl_eigenproblem *problem = state->problem;
    double done = 0;
    for (uint32_t next_check = 2; fl_checkpoint(context, done);) {
        add_row(state);
        uint32_t steps = state->row_count;
        /* A basis that has run out of directions must not be extended with rounding noise. */
        if (steps < next_check && state->current_norm > problem->tolerance &&
            steps < problem->max_steps)
            continue;
        next_check = steps + 2 + steps / 32;

        /* No eigenvalue is above 1, which settles long chains well before their residual falls. */
        double residual = INFINITY, value = fmin(top_eigenvalue(state, &residual), 1);
        double error = fmin(residual, 1 - value);
        *found = (fl_eigenvalue){value, steps, .converged = error <= problem->tolerance};
        if (found->converged || steps == problem->max_steps)
            return true;
        done = fmax(done, log(error) / log(problem->tolerance));
    }
    return false;
}

bool fl_lanczos(const fl_context *context, const fl_eigenproblem *problem, fl_eigenvalue *found)
{
    FL_AUTO(fl_arena) scratch = {0};
    lanczos state = {
        .problem = problem,
        .pool = context->pool,
        .places = fl_new(&scratch, uint32_t, problem->network->node_count),
        .degrees = fl_new(&scratch, double, problem->network->node_count),
        .current = fl_new(&scratch, double, problem->network->node_count),
        .next = fl_new(&scratch, double, problem->network->node_count),
        .pieces = fl_new(&scratch, inner_products, piece_count(problem->network->node_count)),
        .rows = fl_new(&scratch, tridiagonal_row, problem->max_steps),
    };
    if (!fl_walk_build(context, problem->network, false, &state.walk, &scratch))
        return false;
    start_at_random(&state, context->seed);
    return iterate(context, &state, found);
}

double fl_lanczos_bytes(const fl_network *network, uint32_t max_steps)
{
    return fl_walk_bytes(network, false) +
           (double)((3 * sizeof(double) + sizeof(uint32_t)) * network->node_count +
                    sizeof(inner_products) * piece_count(network->node_count) +
                    sizeof(tridiagonal_row) * max_steps);
}
