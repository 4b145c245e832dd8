/** The script's first part: each host's queue, and the tickets that let requests out of it. */
export const QUEUES = `
local call = cjson.decode(ARGV[1])
local function key(name) return KEYS[1] .. name end
local function r(command, name, ...) return redis.call(command, key(name), ...) end
local function meta(name) return tonumber(r('HGET', 'meta', name)) or 0 end
local function bump(name, by) return r('HINCRBY', 'meta', name, by) end
local function load(table_, name) local json = r('HGET', table_, name); return json and cjson.decode(json) end
local function save(table_, name, value) r('HSET', table_, name, cjson.encode(value)) end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local issued, touched = {}, {}

-- A host with no limit would otherwise get a ticket for its whole queue in one call.
local MAX_WAITING = 64

-- A ticket stays in the outbox until a worker confirms that BullMQ has it. One that is left there is swept.
local function record(ticket, sweptFrom)
  local id = 't' .. bump('tickets', 1)
  save('tickets', id, ticket)
  r('ZADD', 'outbox', sweptFrom, id)
  return id
end

local function issue(ticket, delayMs)
  local id = record(ticket, now)
  issued[#issued + 1] = { id, math.max(0, math.ceil(delayMs)) }
  return id
end

local function discard(id)
  r('HDEL', 'tickets', id)
  r('ZREM', 'outbox', id)
end

local function spent()
  return (call.pages and meta('pages') + r('HLEN', 'tickets') >= call.pages) or (call.items and meta('items') >= call.items)
end

-- JSON spells Infinity as null.
local function hasRoom(host) return host.active < (tonumber(host.perHost) or math.huge) end

-- Takes a host's next request. Resources go first, from a queue of their own, and go on when a quota is spent.
local function dequeue(name)
  local queue = 'resources:' .. name
  if r('EXISTS', queue) == 0 then
    queue = 'queue:' .. name
    if r('EXISTS', queue) == 0 then return nil end
    if spent() then r('SADD', 'starved', name) return nil end
  end
  local ticket = cjson.decode(string.sub(r('ZPOPMIN', queue)[1], 14))
  ticket.host, ticket.slot = name, true
  return ticket
end

-- While a delay applies one ticket waits at a time, so each is woken once.
local function pump(name)
  local host = load('hosts', name)
  while hasRoom(host) and host.waiting < (host.delayMs == 0 and MAX_WAITING or 1) do
    local ticket = dequeue(name)
    if not ticket then break end
    host.active, host.waiting = host.active + 1, host.waiting + 1
    host.next = issue(ticket, host.readyAt - now)
    save('hosts', name, host)
  end
end

local function meet(name, pace)
  if r('HEXISTS', 'hosts', name) == 1 then return end
  save('hosts', name, { active = 0, waiting = 0, readyAt = 0, heldUntil = 0, perHost = pace.perHost, delayMs = pace.delayMs })
end

local function entryOf(t)
  return { request = t.request, priority = t.priority, precedes = t.precedes, resource = t.resource, deaths = t.deaths }
end

-- Members of one score sort by their text, which starts with a serial number; 0 comes before 1.
local function enqueue(entry, toFront)
  local member = string.format('%d%012x', toFront and 0 or 1, bump('serial', 1)) .. cjson.encode(entryOf(entry))
  r('ZADD', (entry.resource and 'resources:' or 'queue:') .. entry.host, -entry.priority, member)
  touched[entry.host] = true
end

-- Tells whether the offer is new, and whether its key is now taken for good.
local function offer(o, isReleased)
  if r('HEXISTS', 'seen', o.key) == 1 then return false, true end
  if not o.request then
    if o.exclude then r('HSET', 'seen', o.key, 1) end
    return r('SADD', 'noted', o.key) == 1
  end
  meet(o.host, o.pace)
  for _, name in ipairs(o.after) do
    if r('HEXISTS', 'leaders', name) == 1 then
      if r('SADD', 'noted', o.key .. name) == 0 and not isReleased then return false end
      r('RPUSH', 'aside:' .. name, cjson.encode(o))
      bump('size', 1)
      return true
    end
  end
  r('HSET', 'seen', o.key, 1)
  if o.precedes then r('HINCRBY', 'leaders', o.precedes, 1) end
  enqueue(o, false)
  bump('size', 1)
  return true, true
end

local function vacate(ticket)
  if not ticket.slot then return nil end
  local host = load('hosts', ticket.host)
  ticket.slot, host.active = false, host.active - 1
  save('hosts', ticket.host, host)
  touched[ticket.host] = true
  return host
end

local function withdraw(id, ticket)
  vacate(ticket)
  discard(id)
  if (ticket.items or 0) > 0 then bump('items', -ticket.items) end
end
`;
