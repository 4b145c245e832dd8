import { OPERATIONS } from "./operations.ts";
import { QUEUES } from "./queues.ts";

/**
 * What BullMQ lacks, as one Lua script so that each step is atomic: the seen set, the per-host gate, and shared
 * counts and quotas. Requests wait in a queue for each host. When its host has room, one gets a ticket, and only
 * tickets become BullMQ jobs, so no worker is ever handed a request that it could not start.
 *
 * KEYS[1] is the prefix of all keys. ARGV[1] is JSON: the worker, the call's number, the quotas, and a list of operations.
 *
 * | Key | Content |
 * | --- | --- |
 * | `meta` | The job's id and format, and its counters. |
 * | `seen` | Each request key that is taken: `1`, or the owner that has claimed it, or `0` once it is free to claim again. |
 * | `noted` | The keys that were skipped or set aside, so that each counts once. |
 * | `queue:HOST`, `resources:HOST` | Waiting pages and waiting resources, by priority. |
 * | `hosts` | Each host's pace, how many slots are `active`, and how many tickets are `waiting` to start. |
 * | `tickets` | The requests that have left their queue. One with a `slot` counts against its host's concurrency. |
 * | `outbox` | The tickets that BullMQ is not known to have, scored by when they were last heard of. |
 * | `leaders` | For each `precedes` group, how many of its requests are unfinished. |
 * | `aside:GROUP`, `freed` | The requests that wait for a group, and the groups that have finished. |
 * | `starved` | The hosts whose queues wait because a quota is spent. |
 * | `commits`, `replies` | Each worker's last call number, and the reply to it. |
 * | `crawl`, `lasting`, `totals` | The plugins' storage, and the stats. |
 */
export const SCRIPT = `${QUEUES}${OPERATIONS}
-- Queues the requests whose group has finished, and issues tickets. All of Redis waits for a script, so one call does
-- only so much. Returns whether work is left.
local function catchUp()
  local left = 500
  while left > 0 do
    local name = run('LINDEX', 'freed', 0)
    if not name then break end
    local json = run('HEXISTS', 'leaders', name) == 0 and run('LPOP', 'aside:' .. name)
    if json then
      addToMeta('size', -1)
      offer(cjson.decode(json), true)
    else
      run('LPOP', 'freed')
    end
    left = left - 1
  end
  for name in pairs(changedHosts) do issueForHost(name) end
  while left > 0 and not isQuotaSpent() do
    local name = run('SPOP', 'starved')
    if not name then break end
    issueForHost(name)
    left = left - 1
  end
  return left == 0
end

if run('EXISTS', 'meta') == 0 then return redis.error_reply('JOBLOST') end
-- A call is sent again if the connection drops before its reply, and must not take effect twice.
if tonumber(run('HGET', 'commits', call.worker)) == call.serial then return run('HGET', 'replies', call.worker) end
run('HSET', 'commits', call.worker, call.serial)

local openBefore = run('HLEN', 'tickets')
local values = {}
for index, step in ipairs(call.steps) do values[index] = ops[step.op](step) or false end
local behind = catchUp()
local open = run('HLEN', 'tickets')
if open == 0 and openBefore > 0 then redis.call('PUBLISH', key('lull'), '') end
local reply = cjson.encode({ values = values, issued = issued, size = meta('size'), open = open, behind = behind, revision = meta('revision') })
run('HSET', 'replies', call.worker, reply)
return reply
`;
