/** The script's first part: each host's queue, and the tickets that let requests out of it. */
export const QUEUES = `
local call = cjson.decode(ARGV[1])
-- These name keys without the job's prefix.
local function key(name) return KEYS[1] .. name end
local function run(command, name, ...) return redis.call(command, key(name), ...) end
local function meta(name) return tonumber(run('HGET', 'meta', name)) or 0 end
local function addToMeta(name, by) return run('HINCRBY', 'meta', name, by) end
local function load(table_, name) local json = run('HGET', table_, name); return json and cjson.decode(json) end
local function save(table_, name, value) run('HSET', table_, name, cjson.encode(value)) end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local issued, changedHosts = {}, {}

-- A host with no limit would otherwise get a ticket for its whole queue in one call.
local MAX_WAITING = 64

-- A ticket stays in the outbox until a worker confirms that BullMQ has it. ops.sweep issues it again if none does.
local function storeTicket(ticket, heardOfAt)
  local id = 't' .. addToMeta('tickets', 1)
  save('tickets', id, ticket)
  run('ZADD', 'outbox', heardOfAt, id)
  return id
end

local function issue(ticket, delayMs)
  local id = storeTicket(ticket, now)
  issued[#issued + 1] = { id, math.max(0, math.ceil(delayMs)) }
  return id
end

local function deleteTicket(id)
  run('HDEL', 'tickets', id)
  run('ZREM', 'outbox', id)
end

local function isQuotaSpent()
  return (call.pages and meta('pages') + run('HLEN', 'tickets') >= call.pages) or (call.items and meta('items') >= call.items)
end

-- JSON spells Infinity as null.
local function hasRoom(host) return host.active < (tonumber(host.perHost) or math.huge) end

-- Takes a host's next request. Resources go first, from a queue of their own, and go on when a quota is spent.
local function dequeue(name)
  local queue = 'resources:' .. name
  if run('EXISTS', queue) == 0 then
    queue = 'queue:' .. name
    if run('EXISTS', queue) == 0 then return nil end
    if isQuotaSpent() then run('SADD', 'starved', name) return nil end
  end
  local ticket = cjson.decode(string.sub(run('ZPOPMIN', queue)[1], 14))
  ticket.host, ticket.slot = name, true
  return ticket
end

-- Fills a host's free slots. If it has a delay, only one ticket waits at a time, so that its start time is known.
local function issueForHost(name)
  local host = load('hosts', name)
  while hasRoom(host) and host.waiting < (host.delayMs == 0 and MAX_WAITING or 1) do
    local ticket = dequeue(name)
    if not ticket then break end
    host.active, host.waiting = host.active + 1, host.waiting + 1
    host.next = issue(ticket, host.readyAt - now)
    save('hosts', name, host)
  end
end

local function addHost(name, pace)
  if run('HEXISTS', 'hosts', name) == 1 then return end
  save('hosts', name, { active = 0, waiting = 0, readyAt = 0, heldUntil = 0, perHost = pace.perHost, delayMs = pace.delayMs })
end

local function entryOf(t)
  return { request = t.request, priority = t.priority, precedes = t.precedes, resource = t.resource, deaths = t.deaths }
end

-- Redis sorts members of one score by their text. So each starts with 0 for the front or 1 for the back, and then a
-- serial number. dequeue cuts off those 13 characters.
local function enqueue(entry, toFront)
  local member = string.format('%d%012x', toFront and 0 or 1, addToMeta('serial', 1)) .. cjson.encode(entryOf(entry))
  run('ZADD', (entry.resource and 'resources:' or 'queue:') .. entry.host, -entry.priority, member)
  changedHosts[entry.host] = true
end

-- Queues a request, sets it aside until a group has finished, or notes a skipped URL. isReleased: it had been set aside.
-- Returns whether the offer is new, and whether its key is now in the seen set.
local function offer(o, isReleased)
  if run('HEXISTS', 'seen', o.key) == 1 then return false, true end
  if not o.request then
    if o.exclude then run('HSET', 'seen', o.key, 1) end
    return run('SADD', 'noted', o.key) == 1
  end
  addHost(o.host, o.pace)
  for _, name in ipairs(o.after) do
    if run('HEXISTS', 'leaders', name) == 1 then
      if run('SADD', 'noted', o.key .. name) == 0 and not isReleased then return false end
      run('RPUSH', 'aside:' .. name, cjson.encode(o))
      addToMeta('size', 1)
      return true
    end
  end
  run('HSET', 'seen', o.key, 1)
  if o.precedes then run('HINCRBY', 'leaders', o.precedes, 1) end
  enqueue(o, false)
  addToMeta('size', 1)
  return true, true
end

local function freeSlot(ticket)
  if not ticket.slot then return nil end
  local host = load('hosts', ticket.host)
  ticket.slot, host.active = false, host.active - 1
  save('hosts', ticket.host, host)
  changedHosts[ticket.host] = true
  return host
end

local function cancelTicket(id, ticket)
  freeSlot(ticket)
  deleteTicket(id)
  if (ticket.items or 0) > 0 then addToMeta('items', -ticket.items) end
end
`;
