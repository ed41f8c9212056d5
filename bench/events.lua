-- For wrk. Relabels the pods whose paths are in the file given, at a steady rate, until it is interrupted.
local ffi = require("ffi")
ffi.cdef("int clock_gettime(int clock, long* time);")

local paths, headers, rate, started = {}, {}, 0, 0
local due, sent = 0, 0

local function now()
  local time = ffi.new("long[2]")
  ffi.C.clock_gettime(0, time)
  return tonumber(time[0]) + tonumber(time[1]) / 1e9
end

function init(args)
  for path in io.lines(args[1]) do
    table.insert(paths, path)
  end
  headers = {
    Authorization = args[2],
    Accept = "application/vnd.kubernetes.protobuf",
    ["Content-Type"] = "application/merge-patch+json",
  }
  rate, started = tonumber(args[3]), now()
end

function delay()
  due = due + 1
  return math.max(1000 * (started + due / rate - now()), 0)
end

function request()
  sent = sent + 1
  -- Clearing managedFields, which Plimsoll skips anyway, lets the API server reach the rate on two cores.
  local patch = string.format('{"metadata": {"labels": {"touched": "%d-%d"}, "managedFields": [{}]}}', started, sent)
  return wrk.format("PATCH", paths[sent % #paths + 1], headers, patch)
end

function done(summary)
  print(string.format("%f", (summary.requests - summary.errors.status) / (summary.duration / 1e6)))
end
