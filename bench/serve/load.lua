-- Sends a fixed number of requests through wrk, of which some are meant to fail, and checks each
-- answer. The arguments are the id of MOODY, the requests for each thread, and the share of faults.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  local function run(a)
    return wrk.format("POST", "/v1/run", nil, '{"id":"' .. args[1] .. '","args":{"a":' .. a .. '}}')
  end
  sound = run(21)
  faults = {
    {run(0), "kernel_crashed"},
    {run(-1), "timeout"},
    {wrk.format("POST", "/v1/run", nil, '{"id":'), "bad_request"},
  }
  limit, share = tonumber(args[2]), tonumber(args[3])
  sent, answered, right, expected = -1, 0, 0, {}
end

-- Each thread has one connection, so an answer is to the last request. The first call is wrk's own
-- trial, and is not sent.
function request()
  sent = sent + 1
  local count = math.floor(sent * share)
  if count == math.floor(math.max(sent - 1, 0) * share) then
    expected = '{"result":42,'
    return sound
  end
  local fault = faults[count % #faults + 1]
  expected = '"code":"' .. fault[2] .. '"'
  return fault[1]
end

function response(status, headers, body)
  answered = answered + 1
  if body:find(expected, 1, true) then
    right = right + 1
  end
  if answered == limit then
    io.write("finished\n")
    io.flush()
    wrk.thread:stop()
  end
end

function done(summary, latency)
  local right, answered = 0, 0
  for _, thread in ipairs(threads) do
    right, answered = right + thread:get("right"), answered + thread:get("answered")
  end
  io.write(string.format('{"answered":%d,"right":%d,"seconds":%f,"median_ms":%f}\n', answered, right,
    summary.duration / 1e6, latency:percentile(50) / 1e3))
end
