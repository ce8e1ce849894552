/* The graphs that are compiled into the binary. data/README.md says where each comes from. */
#include "samples/samples.h"
#include "support/embed.h"

EMBED(sample_karate_json, "src/samples/data/karate.json");
EMBED(sample_football_json, "src/samples/data/football.json");
EMBED(sample_dolphins_json, "src/samples/data/dolphins.json");
EMBED(sample_two_hubs_json, "src/samples/data/two_hubs.json");

#define GRAPH_TOOL_TERMS                                                                           \
    "From M. Newman's collection by way of graph-tool. Debian lists it as public domain; the "     \
    "authors ask to be cited."

static const fl_param *const no_params[] = {NULL};

const sample sample_karate = {
    .name = "karate",
    .description = "Ties between the 34 members of a karate club that split in two, weighted by "
                   "their shared activities. The truth is the side that each joined.",
    .credit = "W. W. Zachary, Journal of Anthropological Research 33, 452-473 (1977). From "
              "NetworkX, which is BSD-3-Clause.",
    .params = no_params,
    .settings =
        (const sample_setting[]){
            {"Social learning paper: SER", "ser",
             "{\"K\":5,\"h\":0.1,\"T\":50,\"epsilon\":0.2,\"n_runs\":200}"},
            {"Information dynamics paper: three communities", "information_dynamics",
             "{\"preset\":\"paper\",\"weighted\":false}"},
            {0},
        },
    .document = sample_karate_json,
    .size = {34, 78},
};

const sample sample_football = {
    .name = "football",
    .description = "Games between 115 US college football teams in autumn 2000. The truth is the "
                   "conference as first published; the five Independents are no real group.",
    .credit = "M. Girvan and M. E. J. Newman, PNAS 99, 7821-7826 (2002). " GRAPH_TOOL_TERMS,
    .params = no_params,
    .settings =
        (const sample_setting[]){
            {"Social learning paper: SER", "ser",
             "{\"K\":6,\"h\":0.1,\"T\":200,\"epsilon\":0.25,\"n_runs\":100}"},
            {0},
        },
    .document = sample_football_json,
    .size = {115, 613},
};

const sample sample_dolphins = {
    .name = "dolphins",
    .description = "Frequent associations between 62 dolphins off Doubtful Sound, New Zealand. "
                   "It comes without true groups.",
    .credit = "D. Lusseau, K. Schneider, O. J. Boisseau, P. Haase, E. Slooten and S. M. Dawson, "
              "Behavioral Ecology and Sociobiology 54, 396-405 (2003). " GRAPH_TOOL_TERMS,
    .params = no_params,
    .settings =
        (const sample_setting[]){
            {"Information dynamics paper: two groups", "information_dynamics",
             "{\"preset\":\"paper\",\"m\":0.5,\"alpha\":1.03,\"max_steps\":3000}"},
            {0},
        },
    .document = sample_dolphins_json,
    .size = {62, 159},
};

const sample sample_two_hubs = {
    .name = "two_hubs",
    .description = "Two stars around nodes 5 and 9, joined through nodes 4 and 6, which belong to "
                   "both. The truth is the nearer hub.",
    .credit = "Reconstructed from the description in Massaro, Bagnoli, Guazzini and Lió, "
              "arXiv:1112.1224.",
    .params = no_params,
    .settings =
        (const sample_setting[]){
            {"Information dynamics paper: overlap", "information_dynamics",
             "{\"preset\":\"paper\",\"normalization\":\"row\"}"},
            {0},
        },
    .document = sample_two_hubs_json,
    .size = {9, 8},
};
