#!/usr/bin/env bash
# hierarchy.sh FILE [MAX_SIZE]: a tree of communities, as GraphRAG summarises them from the leaves up.
# Prints one JSON line for each, finest level first. No leaf has more than MAX_SIZE (10) nodes.
source "$(dirname "$0")/client.sh"

job=$(run "max_size=${2:-10}" --data-binary "@$1" | jq -r .id)
levels=$(api "/v1/jobs/$job/levels" | jq '.levels[].level')

for level in $levels; do
    api "/v1/jobs/$job?level=$level&include=partition,communities" |
        jq -c --argjson level "$level" '
            (.partition | group_by(.community) | map(map(.node))) as $members
            | .communities[] | {level: $level, community, parent, nodes: $members[.community]}'
done
