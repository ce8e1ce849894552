#!/usr/bin/env bash
# The karate and football experiments of Couthures et al., "Social learning community detection
# with nonlinear interaction" (arXiv:2606.00268), with the paper's settings.
source "$(dirname "$0")/client.sh"

experiment() {
    local graph job
    graph=$(api "/v1/samples/$1" -X POST | jq -r .id)
    job=$(run "graph_id=$graph&algorithm=ser&$2")
    jq -r --arg name "$1" \
        '.summary | "\($name): \(.communities) communities, NMI \(.nmi * 100 | round / 100)"' <<<"$job"
    api "/v1/jobs/$(jq -r .id <<<"$job")/communities" |
        jq -r '.communities[] | "  \(.size)\t\(.truth // "-")\t\(.top_nodes | join(", "))"'
}

experiment karate 'K=5&h=0.1&T=50&epsilon=0.2&n_runs=200'
experiment football 'K=6&h=0.1&T=200&epsilon=0.25&n_runs=100'
