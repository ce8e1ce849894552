#include "jobs/admission.h"

#include "jobs/inputs.h"
#include "jobs/params_json.h"
#include "support/json.h"
#include "support/problem.h"

#include <inttypes.h>
#include <sodium.h>

/* A job that cannot take longer than this may pass long ones. */
static const double small_job_seconds = 0.25;

/* One that cannot take longer than this would spend more time in the queue than in the algorithm.
 * If its client waits, it is computed first and then stored with its result, in one commit. */
static const double instant_job_seconds = 0.01, instant_job_patience_s = 1;

typedef struct {
    fl_columns inputs;
    fl_params params;
    fl_estimate estimate; /* with the graph, the inputs and the scoring */
    fl_warnings warnings;
} plan;

static void plan_release(plan *planned)
{
    fl_columns_release(&planned->inputs);
}

static bool check_limits(const fl_estimate *estimate, const settings *limits, fl_error *error)
{
    if (estimate->steps > (double)limits->max_steps)
        return fl_fail(error, FL_TOO_LARGE, "too_many_steps",
                       "A run would take %.0f steps; the limit (--max-steps) is %" PRIu64
                       ". Ask for fewer: lower T or max_steps, or raise h.",
                       estimate->steps, limits->max_steps);
    if (estimate->runs > (double)limits->max_runs)
        return fl_fail(error, FL_TOO_LARGE, "too_many_runs",
                       "The job would make %.0f runs; the limit (--max-runs) is %" PRIu64 ".",
                       estimate->runs, limits->max_runs);
    if (estimate->memory_bytes > (double)limits->memory)
        return fl_fail(
            error, FL_TOO_LARGE, "memory_limit",
            "The job needs an estimated %.0f bytes of memory; this server's --memory is %" PRIu64
            ". Use a smaller graph, or parameters that keep less, such as top_k.",
            estimate->memory_bytes, limits->memory);
    if (estimate->result_bytes > (double)limits->max_result)
        return fl_fail(
            error, FL_TOO_LARGE, "result_too_large",
            "The result would take an estimated %.0f bytes; the limit (--max-result) is %" PRIu64
            ". Use parameters that keep less, such as frames or top_k.",
            estimate->result_bytes, limits->max_result);
    return true;
}

static bool make_plan(store *stored, const settings *limits, const application *applied,
                      plan *planned, fl_error *error)
{
    const fl_graph *graph = applied->graph->graph;
    planned->params = applied->asked->params;
    planned->warnings = applied->warnings;
    if (!inputs_resolve(stored, applied->asked, graph, &planned->inputs, &planned->warnings, error))
        return false;
    inputs_attach(&planned->inputs, &planned->params);
    if (!fl_plan(applied->asked->algorithm, &graph->network, &planned->params,
                 (unsigned)limits->threads, &planned->estimate, error))
        return false;
    fl_estimate *estimate = &planned->estimate;
    double inputs = (double)planned->inputs.arena.bytes;
    estimate->memory_bytes = ceil(estimate->memory_bytes) + inputs + (double)graph->arena.bytes;
    estimate->result_bytes = ceil(estimate->result_bytes) + inputs;
    return check_limits(estimate, limits, error);
}

json_t *admission_dry_run(store *stored, const settings *limits, const application *applied,
                          fl_error *error)
{
    FL_AUTO(plan) planned = {0};
    if (!make_plan(stored, limits, applied, &planned, error))
        return NULL;
    json_t *answer =
        json_pack("{s:s, s:o, s:{s:I, s:I}, s:o}", "algorithm", applied->asked->algorithm->name,
                  "params", params_to_json(&planned.params, applied->asked->given_params),
                  "estimate", "memory_bytes", (json_int_t)planned.estimate.memory_bytes,
                  "result_bytes", (json_int_t)planned.estimate.result_bytes, "warnings",
                  warnings_document(&planned.warnings));
    if (!answer)
        fl_set_out_of_memory(error);
    return answer;
}

typedef struct {
    char text[2 * crypto_generichash_BYTES + 1];
} fingerprint;

static int hash_token(const char *token, size_t length, void *state)
{
    return crypto_generichash_update(state, (const unsigned char *)token, length);
}

/* Of what was asked, not of how it was spelt. */
static fingerprint fingerprint_of(const application *applied)
{
    const job_request *asked = applied->asked;
    json_auto_t *essence =
        json_pack("[s, s, o, O?, s?, o]", applied->graph->id, asked->algorithm->name,
                  params_to_json(&asked->params, asked->given_params), asked->truth, asked->name,
                  json_from_number(asked->timeout_s));
    crypto_generichash_state state;
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    json_dump_callback(essence, hash_token, &state, JSON_SORT_KEYS);
    crypto_generichash_final(&state, hash, sizeof hash);

    fingerprint print;
    sodium_bin2hex(print.text, sizeof print.text, hash, sizeof hash);
    return print;
}

job_record *admission_submit(store *stored, workers *team, const settings *limits,
                             const application *applied, fl_arena *arena, fl_error *error)
{
    const job_request *asked = applied->asked;
    const char *key = applied->idempotency_key;
    fingerprint print = key ? fingerprint_of(applied) : (fingerprint){0};
    job_record *earlier = NULL;
    if (key && (!store_find_submitted(stored, key, print.text, &earlier, arena, error) || earlier))
        return earlier;

    FL_AUTO(plan) planned = {0};
    if (!make_plan(stored, limits, applied, &planned, error))
        return NULL;
    json_auto_t *params = params_to_json(&planned.params, asked->given_params);
    json_auto_t *warnings = warnings_document(&planned.warnings);
    job_submission submission = {
        .job = {.name = asked->name,
                .algorithm = asked->algorithm->name,
                .params = json_print_in(arena, params),
                .warnings = json_print_in(arena, warnings),
                .request_id = applied->request_id,
                .timeout_s = FL_MIN(asked->timeout_s, limits->max_run_time),
                .memory_bytes = (uint64_t)planned.estimate.memory_bytes,
                .small = planned.estimate.seconds <= small_job_seconds},
        .graph = applied->graph,
        .graph_is_inline = !asked->graph_id,
        .inputs = &planned.inputs,
        .idempotency_key = key,
        .fingerprint = key ? print.text : NULL,
        .max_queued = (uint32_t)limits->max_queued,
    };
    if (!fl_arena_ok(arena, error))
        return NULL;

    FL_AUTO(computation)
    work = {applied->graph->graph, &planned.inputs, asked->algorithm, .params = planned.params};
    if (planned.estimate.seconds <= instant_job_seconds &&
        applied->wait_s >= instant_job_patience_s &&
        submission.job.timeout_s >= instant_job_patience_s &&
        workers_compute_here(team, &work, &submission.job, arena))
        submission.result = &work.result.columns;
    job_record *job = store_submit(stored, &submission, arena, error);
    if (job && submission.result)
        workers_record(team, job);
    return job;
}
