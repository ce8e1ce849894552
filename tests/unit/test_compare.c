#include "core/random.h"
#include "results/matching.h"
#include "tests/unit/outcomes.h"

enum { MOST_LABELS = 8, MOST_ITEMS = 60 };

/* The best of all matchings, by trying each set of columns for the rows so far. */
static uint32_t best_overlap(uint32_t shared[MOST_LABELS][MOST_LABELS])
{
    uint32_t best[1 << MOST_LABELS] = {0};
    for (unsigned taken = 1; taken < FL_COUNT(best); taken++) {
        int row = __builtin_popcount(taken) - 1;
        for (unsigned column = 0; column < MOST_LABELS; column++)
            if (taken >> column & 1)
                best[taken] = FL_MAX(best[taken], best[taken ^ 1U << column] + shared[row][column]);
    }
    return best[FL_COUNT(best) - 1];
}

static const uint32_t *match(const uint32_t *first, const uint32_t *second, uint32_t item_count,
                             uint32_t label_count, fl_arena *arena)
{
    fl_error error;
    fl_contingency overlaps;
    assert_succeeds(fl_tabulate(first, second, item_count, &overlaps, arena, &error), error);
    const uint32_t *partners = matching_find(&overlaps, label_count, arena, &error);
    assert_succeeds(partners, error);
    return partners;
}

TEST(no_matching_shares_more_items)
{
    uint64_t random = 3;
    for (uint32_t trial = 0; trial < 4000; trial++) {
        uint32_t first[MOST_ITEMS], second[MOST_ITEMS], shared[MOST_LABELS][MOST_LABELS] = {0};
        uint32_t count = fl_below(fl_next_random(&random), MOST_ITEMS);
        for (uint32_t i = 0; i < count; i++) {
            bool repeats = i > 0 && fl_below(fl_next_random(&random), 4) < trial % 3;
            first[i] =
                repeats ? first[i - 1] : fl_below(fl_next_random(&random), 1 + trial % MOST_LABELS);
            second[i] =
                repeats ? second[i - 1]
                        : fl_below(fl_next_random(&random), 1 + trial / MOST_LABELS % MOST_LABELS);
            shared[first[i]][second[i]]++;
        }
        FL_AUTO(fl_arena) arena = {0};
        const uint32_t *partners = match(first, second, count, MOST_LABELS, &arena);
        uint32_t total = 0, taken = 0;
        for (uint32_t row = 0; row < MOST_LABELS; row++) {
            if (partners[row] == FL_NONE)
                continue;
            assert_false(taken >> partners[row] & 1);
            assert_true(shared[row][partners[row]] > 0);
            taken |= 1U << partners[row];
            total += shared[row][partners[row]];
        }
        assert_int_equal(total, best_overlap(shared));
    }
}

/* Each first label overlaps two second ones, and the last leaves no choice for any. */
TEST(a_chain_of_many_communities_is_matched_in_full)
{
    const uint32_t labels = 100000, items = 2 * labels - 1;
    FL_AUTO(fl_arena) arena = {0};
    uint32_t *first = fl_new(&arena, uint32_t, items), *second = fl_new(&arena, uint32_t, items);
    for (uint32_t i = 0; i < items; i++) {
        first[i] = i / 2;
        second[i] = i / 2 + (i % 2 == 0 && i + 1 < items);
    }
    const uint32_t *partners = match(first, second, items, labels, &arena);
    for (uint32_t label = 0; label < labels; label++)
        assert_int_equal(partners[label], label);
}

TEST(two_graphs_are_joined_by_id)
{
    FL_AUTO(mock_job) before = mock_job_of("evaluate", graph_of("1 2 3 4 5 9 10"));
    FL_AUTO(mock_job) after = mock_job_of("evaluate", graph_of("1 10 2 3 4 5 new"));
    MOCK_LABELS(&before, "partition.community", 0, 0, 0, 1, 1, 0, 1);
    MOCK_LABELS(&after, "partition.community", 1, 0, 1, 0, 0, 0, 2);
    assert_non_null(mock_try(&before, &after, "compare?include=changes"));
    json_auto_t *reply = json_loads(before.reply.bytes, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(reply, "nodes")), 6);
    /* From scikit-learn, for 0 0 0 1 1 1 against 1 1 0 0 0 0. */
    assert_near(json_number_value(json_object_get(reply, "nmi")), 0.478704, 1e-6);
    assert_near(json_number_value(json_object_get(reply, "ami")), 0.355245, 1e-6);
    assert_near(json_number_value(json_object_get(reply, "ari")), 0.324324, 1e-6);
    assert_reply(strstr(before.reply.bytes, "\"matches\""),
                 "'matches':[{'community':0,'other':1,'jaccard':0.6666666666666666,'shared':2},"
                 "{'community':1,'other':0,'jaccard':0.75,'shared':3}],"
                 "'changes':[{'node':3,'before':0,'after':0,'change':'moved'},"
                 "{'node':9,'before':0,'after':null,'change':'removed'},"
                 "{'node':'new','before':null,'after':2,'change':'added'}]}\n");
}

TEST(graphs_with_nothing_in_common_have_no_figures)
{
    FL_AUTO(mock_job) before = mock_job_of("evaluate", graph_of("a"));
    FL_AUTO(mock_job) after = mock_job_of("evaluate", graph_of("b c"));
    MOCK_LABELS(&before, "partition.community", 0);
    MOCK_LABELS(&after, "partition.community", 0, 1);
    assert_reply(mock_try(&before, &after, "compare"),
                 "{'nodes':0,'nmi':null,'ami':null,'ari':null,'matches':[]}\n");
}

TEST(each_side_has_its_own_tau)
{
    FL_AUTO(mock_job) mock = mock_ser();
    assert_contains(mock_get(&mock, "compare?include=changes"), "\"changes\":[]");
    assert_contains(mock_get(&mock, "compare?tau=0.9&other_tau=0.8"), "\"nmi\":1,");
    assert_null(strstr(mock_get(&mock, "compare?include="), "changes"));
    assert_contains(mock_get(&mock, "compare?other_tau=0.9&include=changes"),
                    "\"changes\":[{\"node\":2,\"before\":2,\"after\":0,\"change\":\"moved\"}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_matching_shares_more_items),
        cmocka_unit_test(a_chain_of_many_communities_is_matched_in_full),
        cmocka_unit_test(two_graphs_are_joined_by_id),
        cmocka_unit_test(graphs_with_nothing_in_common_have_no_figures),
        cmocka_unit_test(each_side_has_its_own_tau),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
