import { OPERATIONS } from "./operations.ts";
import { QUEUES } from "./queues.ts";

/**
 * What BullMQ lacks, as one Lua script so that each step is atomic: the seen set, the per-host gate, and shared
 * counts and quotas. Requests wait in a queue for each host. When its host has room, one gets a ticket, and only
 * tickets become BullMQ jobs, so no worker is ever handed a request that it could not start.
 *
 * KEYS[1] is the prefix of all keys. ARGV[1] is JSON: the worker, the call's number, the quotas, and a list of operations.
 */
export const SCRIPT = `${QUEUES}${OPERATIONS}
-- All of Redis waits for a script, so long work is done in steps. Tells whether any is left.
local function catchUp()
  local left = 500
  while left > 0 do
    local name = r('LINDEX', 'freed', 0)
    if not name then break end
    local json = r('HEXISTS', 'leaders', name) == 0 and r('LPOP', 'aside:' .. name)
    if json then
      bump('size', -1)
      offer(cjson.decode(json), true)
    else
      r('LPOP', 'freed')
    end
    left = left - 1
  end
  for name in pairs(touched) do pump(name) end
  while left > 0 and not spent() do
    local name = r('SPOP', 'starved')
    if not name then break end
    pump(name)
    left = left - 1
  end
  return left == 0
end

if r('EXISTS', 'meta') == 0 then return redis.error_reply('JOBLOST') end
-- A call is sent again if the connection drops before its reply, and must not take effect twice.
if tonumber(r('HGET', 'commits', call.worker)) == call.serial then return r('HGET', 'replies', call.worker) end
r('HSET', 'commits', call.worker, call.serial)

local openBefore = r('HLEN', 'tickets')
local values = {}
for index, step in ipairs(call.steps) do values[index] = ops[step.op](step) or false end
local behind = catchUp()
local open = r('HLEN', 'tickets')
if open == 0 and openBefore > 0 then redis.call('PUBLISH', key('lull'), '') end
local reply = cjson.encode({ values = values, issued = issued, size = meta('size'), open = open, behind = behind, revision = meta('revision') })
r('HSET', 'replies', call.worker, reply)
return reply
`;
