/** The script's second part: what a worker can ask for. */
export const OPERATIONS = `
local ops = {}

-- Gives a digit for each offer: 1 if it is new, plus 2 if its key is now taken for good.
function ops.add(a)
  local fresh = {}
  for index, o in ipairs(a.offers) do
    local isNew, isTaken = offer(o)
    fresh[index] = (isNew and 1 or 0) + (isTaken and 2 or 0)
  end
  return table.concat(fresh)
end

-- Gives the request, or how long to wait, or nothing if the ticket has no more to do.
function ops.start(a)
  local ticket = load('tickets', a.id)
  if not ticket then return false end
  if ticket.started then
    -- Its worker died. Requests that keep dying come back at different times, so that the blame falls on one.
    withdraw(a.id, ticket)
    local again = entryOf(ticket)
    again.host, again.deaths = ticket.host, (ticket.deaths or 0) + 1
    issue(again, (again.deaths - 1) * a.jitterMs)
    return false
  end
  if not ticket.slot then
    discard(a.id)
    enqueue(ticket, true)
    return false
  end
  local host = load('hosts', ticket.host)
  if call.items and meta('items') >= call.items and not ticket.resource then
    host.waiting = host.waiting - 1
    save('hosts', ticket.host, host)
    withdraw(a.id, ticket)
    enqueue(ticket, true)
    return false
  end
  if now < host.readyAt then return { waitMs = host.readyAt - now } end
  ticket.started, host.waiting, host.last, host.lastStart = true, host.waiting - 1, a.id, now
  host.readyAt = now + host.delayMs
  save('tickets', a.id, ticket)
  save('hosts', ticket.host, host)
  touched[ticket.host] = true
  return ticket
end

-- Starts the host's next request for the worker that has just freed a place. It never leaves the outbox.
local function handOn(name, host)
  local ticket = host.delayMs == 0 and host.readyAt <= now and hasRoom(host) and dequeue(name)
  if not ticket then return nil end
  ticket.started = true
  ticket.id = record(ticket, now + call.leaseMs / 2)
  host.active, host.last, host.lastStart = host.active + 1, ticket.id, now
  return ticket
end

-- Gives the next request if the worker wants it; and the id of a ticket that need not wait after all.
function ops.release(a)
  local ticket = load('tickets', a.id)
  local host = ticket and vacate(ticket)
  if not host then return {} end
  local refund = a.unused and host.last == a.id
  host.perHost, host.delayMs, host.heldUntil = a.pace.perHost, a.pace.delayMs, math.max(host.heldUntil, now + a.holdMs)
  if refund then host.lastStart = 0 end
  host.readyAt = math.max(host.lastStart + host.delayMs, host.heldUntil)
  local following = a.wantsNext and handOn(ticket.host, host)
  save('tickets', a.id, ticket)
  save('hosts', ticket.host, host)
  return { next = following, early = refund and host.waiting > 0 and host.next }
end

function ops.renew(a)
  for _, id in ipairs(a.ids) do r('ZADD', 'outbox', 'XX', now + call.leaseMs / 2, id) end
end

function ops.confirm(a)
  for _, id in ipairs(a.ids) do r('ZREM', 'outbox', id) end
end

function ops.requeue(a)
  local ticket = load('tickets', a.id)
  if not ticket then return end
  withdraw(a.id, ticket)
  meet(a.entry.host, a.pace)
  a.entry.deaths = ticket.deaths
  if a.delayMs > 0 then issue(a.entry, a.delayMs) else enqueue(a.entry, true) end
end

function ops.reserve(a)
  local ticket = load('tickets', a.id)
  if not ticket then return 0 end
  if not ticket.items then
    ticket.items = math.max(0, math.min(a.count, call.items - meta('items')))
    bump('items', ticket.items)
    save('tickets', a.id, ticket)
  end
  return ticket.items
end

function ops.claim(a)
  local holder = r('HGET', 'seen', a.key) or '0'
  if holder == '0' then r('HSET', 'seen', a.key, a.owner) end
  return holder == '0' or holder == a.owner or (holder == '1' and a.key == a.owner)
end

function ops.disown(a)
  if r('HGET', 'seen', a.key) == '1' then r('HSET', 'seen', a.key, 0) end
end

local function finish(id, counted)
  local ticket = load('tickets', id)
  if not ticket then return end
  vacate(ticket)
  discard(id)
  bump('size', -1)
  if counted then bump('pages', 1) end
  if not ticket.precedes or r('HINCRBY', 'leaders', ticket.precedes, -1) > 0 then return end
  r('HDEL', 'leaders', ticket.precedes)
  if r('EXISTS', 'aside:' .. ticket.precedes) == 1 then r('RPUSH', 'freed', ticket.precedes) end
end

function ops.read(a) return r('HGET', a.shelf, a.key) end

function ops.scan(a) return r('HSCAN', a.shelf, a.cursor, 'MATCH', a.match, 'COUNT', 1000) end

function ops.commit(a)
  if #a.writes > 0 then bump('revision', 1) end
  for _, write in ipairs(a.writes) do
    if write.value then r('HSET', write.shelf, write.key, write.value) else r('HDEL', write.shelf, write.key) end
  end
  for _, count in ipairs(a.counts) do r('HINCRBYFLOAT', 'totals', count[1], count[2]) end
  for _, done in ipairs(a.finished) do finish(done.id, done.counted) end
end

-- Hands out again the tickets of a worker that died before BullMQ had them.
function ops.sweep()
  for _, id in ipairs(r('ZRANGEBYSCORE', 'outbox', 0, now - call.leaseMs / 2, 'LIMIT', 0, 1000)) do issued[#issued + 1] = { id, 0 } end
end
`;
