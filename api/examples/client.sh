# What the other scripts share. FAULTLINE_URL is the server, and FAULTLINE_KEY its key, if any.
set -euo pipefail
shopt -s inherit_errexit
: "${FAULTLINE_URL:?set it to the server, such as http://localhost:8080}"

# api PATH [CURL OPTIONS]: prints the reply, or fails with the server's explanation.
api() {
    local reply
    if reply=$(curl --silent --show-error --fail-with-body --compressed \
        ${FAULTLINE_KEY:+--oauth2-bearer "$FAULTLINE_KEY"} "$FAULTLINE_URL$1" "${@:2}"); then
        printf '%s\n' "$reply"
    else
        jq -r .detail <<<"$reply" >&2
        return 1
    fi
}

# run QUERY [CURL OPTIONS]: submits a job and prints it once it has succeeded, however long it takes.
run() {
    local job
    job=$(api "/v1/jobs?wait=60&include=&$1" -X POST "${@:2}")
    while [[ $(jq .finished_at <<<"$job") == null ]]; do
        job=$(api "/v1/jobs/$(jq -r .id <<<"$job")?wait=60")
    done
    jq 'if .status == "succeeded" then . else error(.error.detail // .status) end' <<<"$job"
}
