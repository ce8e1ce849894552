-- With a body and a first seed as arguments, posts the body with a new number for "SEED" each time.
-- Ends with a line of JSON, in which any reply but a job that succeeded is a failure.

local threads = {}
failures = 0

function setup(thread)
    table.insert(threads, thread)
end

function init(arguments)
    if not arguments[1] then
        return
    end
    local before, after = arguments[1]:match('(.*)"SEED"(.*)')
    local seed = tonumber(arguments[2])
    request = function()
        seed = seed + 1
        return wrk.format("POST", nil, nil, before .. seed .. after)
    end
end

function response(status, _, body)
    if status ~= 200 or not body:find('"succeeded"', 1, true) then
        failures = failures + 1
    end
end

function done(summary)
    local errors = summary.errors
    local failed = errors.connect + errors.read + errors.write + errors.timeout
    for _, thread in ipairs(threads) do
        failed = failed + thread:get("failures")
    end
    print(string.format('{"replies":%d,"failures":%d,"seconds":%f}', summary.requests, failed,
        summary.duration / 1e6))
end
