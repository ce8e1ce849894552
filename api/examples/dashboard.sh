#!/usr/bin/env bash
# dashboard.sh NAME: all that a panel needs about the latest job of that name, as one small document.
# It only reads, so a key from FAULTLINE_READ_KEYS is enough. Its size does not grow with the graph.
source "$(dirname "$0")/client.sh"

job=$(api '/v1/jobs?status=succeeded&limit=1' --get --data-urlencode "name=$1" |
    jq '.jobs[0] // error("no job of that name has succeeded")')
path=/v1/jobs/$(jq -r .id <<<"$job")

{
    jq '{finished_at, summary, warnings}' <<<"$job"
    api "$path/communities?limit=10" | jq '{largest: .communities}'
    api "$path/community_links?sort=weight&limit=10" | jq '{heaviest_links: .community_links}'
    api "$path/export?top=100" | jq '{drawing: {nodes, links}}'
} | jq --slurp add
