#!/usr/bin/env bash
# rings.sh FILE: lists small dense groups, such as accounts that mostly pay one another.
# Modularity buries those in a large graph. With CPM, `resolution` is the least density of a group.
source "$(dirname "$0")/client.sh"

job=$(run 'algorithm=leiden&objective=cpm&resolution=0.5&weighted=false' --data-binary "@$1" |
    jq -r .id)

api "/v1/jobs/$job/communities?min_size=5&sort=density" |
    jq -r '.communities[] | "\(.community) \(.density)"' |
    while read -r community density; do
        members=$(api "/v1/jobs/$job/partition?community=$community" |
            jq -r '[.partition[].node] | join(" ")')
        echo "density $density: $members"
    done
