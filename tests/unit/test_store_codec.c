/* The stored format, and what reading makes of bytes that are wrong. */
#include "core/random.h"
#include "store/contents.h"
#include "store/ids.h"
#include "tests/unit/store_fixture.h"

typedef struct {
    byte_sink sink;
    fl_buffer bytes;
} memory_sink;

typedef struct {
    byte_source source;
    const char *at;
} memory_source;

static bool write_memory(byte_sink *sink, const void *bytes, size_t size)
{
    fl_buffer_append(&((memory_sink *)sink)->bytes, bytes, size);
    return true;
}

static bool read_memory(byte_source *source, void *bytes, size_t size)
{
    memory_source *self = (memory_source *)source;
    memcpy(bytes, self->at, size);
    self->at += size;
    return true;
}

static blob encode(const fl_columns *columns)
{
    memory_sink out = {.sink.write = write_memory};
    assert_true(codec_encode(columns, &out.sink));
    return keep_buffer(&out.bytes);
}

static blob encode_graph(const fl_graph *graph)
{
    FL_AUTO(fl_columns) columns = {0};
    contents_of_graph(graph, &columns);
    return encode(&columns);
}

static bool decode(blob bytes, fl_columns *columns, fl_error *error)
{
    memory_source in = {{read_memory, bytes.length}, bytes.bytes};
    return codec_decode(&in.source, columns, error);
}

static fl_graph *decode_graph(blob bytes, fl_error *error)
{
    FL_AUTO(fl_columns) columns = {0};
    return decode(bytes, &columns, error) ? contents_to_graph(&columns, error) : NULL;
}

static store_id id_of_graph(fl_graph *graph)
{
    FL_OWNED(fl_graph) owned = graph;
    FL_AUTO(fl_columns) columns = {0};
    contents_of_graph(owned, &columns);
    return id_of_columns(&columns);
}

static fl_graph *graph_with_everything(void)
{
    return graph_of_json(json("{'nodes':[{'id':'a','truth':'x'},{'id':'é','truth':2},{'id':'z'}],"
                              "'edges':[['a','b',2.5],['b','é',1],['a','é',3],['b','b',4]]}"));
}

/* Written out by hand from docs/architecture.md; the id is what `b2sum -l 128` makes of these
 * bytes. */
TEST(the_format_is_the_documented_one)
{
#define U64(byte) byte "\0\0\0\0\0\0\0"
#define U32(byte) byte "\0\0\0"
    // clang-format off
    static const char expected[] = "FLTC" "\1\0" "\4\0"
        U64("\4") U64("\1") "\4" "\13" "ids.offsets" U64("\0") U64("\1") U64("\2") U64("\3")
        U64("\3") U64("\1") "\0" "\11" "ids.kinds" "\1\1\1"
        U64("\3") U64("\1") "\0" "\11" "ids.bytes" "abc"
        U64("\2") U64("\2") "\3" "\5" "edges" U32("\0") U32("\2") U32("\1") U32("\2");
    // clang-format on
    fl_graph *graph = graph_of("c-a a-b");
    blob actual = encode_graph(graph);
    assert_int_equal(actual.length, sizeof expected - 1);
    assert_memory_equal(actual.bytes, expected, actual.length);
    assert_string_equal(id_of_graph(graph).text, "bfdea103b88c399096d3bb95d3c58b18");
}

TEST(an_id_depends_on_the_content_alone)
{
    assert_string_equal(id_of_graph(graph_of("a-b b-c z")).text,
                        id_of_graph(graph_of("z c-b b-a a-b")).text);
    const char *different[] = {
        "{'edges':[[1,2]]}",
        "{'edges':[['1','2']]}",
        "{'edges':[[1,3]]}",
        "{'edges':[[1,2,2]]}",
        "{'edges':[[1,2],[2,2]]}",
        "{'edges':[[1,2]],'nodes':[{'id':3}]}",
        "{'edges':[[1,2]],'nodes':[{'id':1,'truth':'x'}]}",
        "{'edges':[[1,2]],'nodes':[{'id':2,'truth':'x'}]}",
    };
    store_id ids[FL_COUNT(different)];
    for (size_t i = 0; i < FL_COUNT(different); i++) {
        ids[i] = id_of_graph(graph_of_json(json("%s", different[i])));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(ids[i].text, ids[j].text);
    }
}

TEST(graphs_come_back_as_they_were)
{
    fl_graph *graphs[] = {graph_of(""),      graph_of("z"),
                          graph_of("a-a"),   graph_with_everything(),
                          lattice(2100, 26), ring_of_cliques(1, 1100)};
    for (size_t i = 0; i < FL_COUNT(graphs); i++) {
        FL_OWNED(fl_graph) graph = graphs[i];
        fl_error error;
        FL_OWNED(fl_graph) back = decode_graph(encode_graph(graph), &error);
        assert_succeeds(back, error);
        FL_AUTO(fl_columns) before = {0};
        FL_AUTO(fl_columns) after = {0};
        contents_of_graph(graph, &before);
        contents_of_graph(back, &after);
        assert_same_columns(&before, &after);
        assert_true(back->self_loops == graph->self_loops &&
                    back->integer_ids == graph->integer_ids);
    }
}

TEST(an_edge_takes_about_four_bytes)
{
    FL_OWNED(fl_graph) graph = lattice(1000, 50);
    assert_in_range(encode_graph(graph).length, 4 * 50000, 4.5 * 50000);
}

/* Touches all that a graph points at, for the sanitizers to see. */
static void walk(const fl_graph *graph)
{
    const fl_network *network = &graph->network;
    for (uint32_t node = 0; node < network->node_count; node++) {
        for (uint32_t arc = network->offsets[node]; arc < network->offsets[node + 1]; arc++)
            assert_true(network->neighbors[arc] < network->node_count &&
                        isfinite(fl_arc_weight(network, arc)));
        for (uint32_t attribute = 0; attribute < graph->attributes.names.count; attribute++) {
            fl_text value = fl_graph_attribute(graph, attribute, node).text;
            assert_int_equal(fl_utf8_prefix(value), value.length);
        }
    }
}

TEST(wrong_bytes_give_an_error_or_a_sound_graph)
{
    FL_OWNED(fl_graph) graph = graph_with_everything();
    blob good = encode_graph(graph);
    fl_error error;
    for (size_t length = 0; length <= good.length + 1; length++)
        if (length != good.length)
            assert_null(decode_graph((blob){good.bytes, length}, &error));

    char *bad = scratch_bytes(good.length);
    size_t refused = 0;
    const size_t trials = 30000;
    for (size_t trial = 0; trial < trials && good.length > 0; trial++) {
        memcpy(bad, good.bytes, good.length);
        for (size_t change = 0; change <= trial % 3; change++) {
            uint64_t random = fl_mix_pair(trial, change);
            bad[(random >> 16) % good.length] = (char)(random & (random & 256 ? 7 : 255));
        }
        FL_OWNED(fl_graph) read = decode_graph((blob){bad, good.length}, &error);
        if (read)
            walk(read);
        else
            assert_string_equal(error.code, DAMAGED_DATA);
        refused += !read;
    }
    assert_in_range(refused, trials / 2, trials - 1);
}

TEST(the_result_of_every_algorithm_passes)
{
    const char *descriptions[] = {"", "a", "a-b", "a-a b", TWO_TRIANGLES};
    for (const fl_algorithm *const *each = fl_algorithms; *each; each++)
        for (size_t i = 0; *each != &fl_algorithm_evaluate && i < FL_COUNT(descriptions); i++) {
            FL_OWNED(fl_graph) graph = graph_of(descriptions[i]);
            FL_AUTO(fl_result) result = run_on_threads(*each, graph, "", 1);
            FL_AUTO(fl_columns) back = {0};
            fl_error error;
            assert_succeeds(decode(encode(&result.columns), &back, &error), error);
            assert_succeeds(contents_check_result(&back, graph, &error), error);
            assert_same_columns(&back, &result.columns);
        }
}

TEST(a_result_that_does_not_fit_its_graph_is_refused)
{
    static const uint32_t zeros[12], six[12] = {6};
    const fl_column wrong[] = {
        {"partition.confidence", FL_F32, 5, 1, zeros},
        {"partition.confidence", FL_BYTE, 6, 1, zeros},
        {"edges.reliability", FL_F32, 6, 1, zeros},
        {"edges.kept", FL_U32, 7, 1, zeros},
        {"levels.community", FL_U32, 2, 5, zeros},
        {"levels.community", FL_U32, 2, 6, six},
        {"memberships.node", FL_NODE, 1, 1, six},
        {"views.about", FL_U32, 1, 1, zeros},
        {"trajectory.opinions", FL_F32, 2, 5, zeros},
        {"series.entropy", FL_F32, 4, 1, zeros},
        {"truth.label", FL_U32, 6, 1, zeros},
        {"other.node", FL_NODE, 1, 1, six},
    };
    FL_OWNED(fl_graph) graph = graph_of(TWO_TRIANGLES);
    fl_error error;
    for (size_t i = 0; i < FL_COUNT(wrong); i++) {
        FL_AUTO(fl_columns) result = result_of(6, 3);
        assert_succeeds(contents_check_result(&result, graph, &error), error);
        result.items[result.count++] = wrong[i];
        if (contents_check_result(&result, graph, &error))
            fail_with("case %zu, %s, passed", i, wrong[i].name);
    }
    assert_false(contents_check_result(&(fl_columns){0}, graph, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(the_format_is_the_documented_one),
        API_TEST(an_id_depends_on_the_content_alone),
        API_TEST(graphs_come_back_as_they_were),
        API_TEST(an_edge_takes_about_four_bytes),
        API_TEST(wrong_bytes_give_an_error_or_a_sound_graph),
        API_TEST(the_result_of_every_algorithm_passes),
        API_TEST(a_result_that_does_not_fit_its_graph_is_refused),
    };
    return run_api_tests(tests);
}
