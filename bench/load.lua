-- For wrk. Each line of the file given is a path and a body. A review's uid says what the answer must be.
local requests, sent = {}, 0
local threads = {}
wrong = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  local headers = { ["Content-Type"] = "application/json", Authorization = args[2] }
  for line in io.lines(args[1]) do
    local path, body = line:match("(%S+) (.*)")
    table.insert(requests, wrk.format("POST", path, headers, body))
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, _, body)
  local should_deny = body:find('"uid":"deny-', 1, true) ~= nil
  local denied = body:find('"allowed":false', 1, true) ~= nil
  if status >= 300 or denied ~= should_deny then
    wrong = wrong + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "seconds": %f, "p99_ms": %f, "wrong": %d, "errors": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3, threads[1]:get("wrong"),
    errors.connect + errors.read + errors.write + errors.timeout
  ))
end
