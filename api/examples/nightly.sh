#!/usr/bin/env bash
# nightly.sh FILE: finds today's communities, starting from the last run's, and says what changed.
# The warm start keeps communities steady, so a node that moves has a reason to.
source "$(dirname "$0")/client.sh"

last=$(api '/v1/jobs?name=nightly&status=succeeded&limit=1' | jq -r '.jobs[0].id // empty')
job=$(run "name=nightly${last:+&initial=$last}" --data-binary "@$1")
jq -r '.summary | "\(.nodes) nodes in \(.communities) communities"' <<<"$job"

if [[ $last ]]; then
    api "/v1/jobs/$last/compare/$(jq -r .id <<<"$job")?include=changes" |
        jq -r '.changes[] | [.change, .node] | @tsv'
fi
