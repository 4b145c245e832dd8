/** The script's second part: what a worker can ask for. */
export const OPERATIONS = `
local ops = {}

-- Gives a digit for each offer: 1 if it is new, plus 2 if its key is now in the seen set.
function ops.add(args)
  local fresh = {}
  for index, o in ipairs(args.offers) do
    local isNew, isTaken = offer(o)
    fresh[index] = (isNew and 1 or 0) + (isTaken and 2 or 0)
  end
  return table.concat(fresh)
end

-- Starts a ticket's request. Returns the request, or how long to wait, or nothing if the ticket is finished or replaced.
function ops.start(args)
  local ticket = load('tickets', args.id)
  if not ticket then return false end
  if ticket.started then
    -- Its worker died, and any of that worker's requests may be the cause. They come back at different times, so that
    -- only the one that kills workers reaches the limit on deaths.
    cancelTicket(args.id, ticket)
    local again = entryOf(ticket)
    again.host, again.deaths = ticket.host, (ticket.deaths or 0) + 1
    issue(again, (again.deaths - 1) * args.jitterMs)
    return false
  end
  -- A ticket with no slot has only been waiting out a retry's delay.
  if not ticket.slot then
    deleteTicket(args.id)
    enqueue(ticket, true)
    return false
  end
  local host = load('hosts', ticket.host)
  if call.items and meta('items') >= call.items and not ticket.resource then
    host.waiting = host.waiting - 1
    save('hosts', ticket.host, host)
    cancelTicket(args.id, ticket)
    enqueue(ticket, true)
    return false
  end
  if now < host.readyAt then return { waitMs = host.readyAt - now } end
  ticket.started, host.waiting, host.last, host.lastStart = true, host.waiting - 1, args.id, now
  host.readyAt = now + host.delayMs
  save('tickets', args.id, ticket)
  save('hosts', ticket.host, host)
  changedHosts[ticket.host] = true
  return ticket
end

-- Starts the host's next request for the worker that has just freed a slot, without BullMQ. Its ticket stays in the
-- outbox, so it is issued again if the worker stops renewing it.
local function startDirectly(name, host)
  local ticket = host.delayMs == 0 and host.readyAt <= now and hasRoom(host) and dequeue(name)
  if not ticket then return nil end
  ticket.started = true
  ticket.id = storeTicket(ticket, now + call.leaseMs / 2)
  host.active, host.last, host.lastStart = host.active + 1, ticket.id, now
  return ticket
end

-- Frees a ticket's slot. Returns the host's next request, if the worker wants it. If the slot went unused, as for a
-- cached page, the host's delay does not apply, and 'early' is the id of the ticket that was waiting for it.
function ops.release(args)
  local ticket = load('tickets', args.id)
  local host = ticket and freeSlot(ticket)
  if not host then return {} end
  local refund = args.unused and host.last == args.id
  host.perHost, host.delayMs, host.heldUntil = args.pace.perHost, args.pace.delayMs, math.max(host.heldUntil, now + args.holdMs)
  if refund then host.lastStart = 0 end
  host.readyAt = math.max(host.lastStart + host.delayMs, host.heldUntil)
  local following = args.wantsNext and startDirectly(ticket.host, host)
  save('tickets', args.id, ticket)
  save('hosts', ticket.host, host)
  return { next = following, early = refund and host.waiting > 0 and host.next }
end

function ops.renew(args)
  for _, id in ipairs(args.ids) do run('ZADD', 'outbox', 'XX', now + call.leaseMs / 2, id) end
end

function ops.confirm(args)
  for _, id in ipairs(args.ids) do run('ZREM', 'outbox', id) end
end

function ops.requeue(args)
  local ticket = load('tickets', args.id)
  if not ticket then return end
  cancelTicket(args.id, ticket)
  addHost(args.entry.host, args.pace)
  args.entry.deaths = ticket.deaths
  if args.delayMs > 0 then issue(args.entry, args.delayMs) else enqueue(args.entry, true) end
end

-- Takes a page's items from the quota, and returns how many fit. Asking again takes no more.
function ops.reserve(args)
  local ticket = load('tickets', args.id)
  if not ticket then return 0 end
  if not ticket.items then
    ticket.items = math.max(0, math.min(args.count, call.items - meta('items')))
    addToMeta('items', ticket.items)
    save('tickets', args.id, ticket)
  end
  return ticket.items
end

-- Lets one request own a key, such as a redirect's target. Returns whether this request is the owner.
function ops.claim(args)
  local holder = run('HGET', 'seen', args.key) or '0'
  if holder == '0' then run('HSET', 'seen', args.key, args.owner) end
  return holder == '0' or holder == args.owner or (holder == '1' and args.key == args.owner)
end

function ops.disown(args)
  if run('HGET', 'seen', args.key) == '1' then run('HSET', 'seen', args.key, 0) end
end

local function finish(id, counted)
  local ticket = load('tickets', id)
  if not ticket then return end
  freeSlot(ticket)
  deleteTicket(id)
  addToMeta('size', -1)
  if counted then addToMeta('pages', 1) end
  if not ticket.precedes or run('HINCRBY', 'leaders', ticket.precedes, -1) > 0 then return end
  run('HDEL', 'leaders', ticket.precedes)
  if run('EXISTS', 'aside:' .. ticket.precedes) == 1 then run('RPUSH', 'freed', ticket.precedes) end
end

function ops.read(args) return run('HGET', args.shelf, args.key) end

function ops.scan(args) return run('HSCAN', args.shelf, args.cursor, 'MATCH', args.match, 'COUNT', 1000) end

function ops.commit(args)
  if #args.writes > 0 then addToMeta('revision', 1) end
  for _, write in ipairs(args.writes) do
    if write.value then run('HSET', write.shelf, write.key, write.value) else run('HDEL', write.shelf, write.key) end
  end
  for _, count in ipairs(args.counts) do run('HINCRBYFLOAT', 'totals', count[1], count[2]) end
  for _, done in ipairs(args.finished) do finish(done.id, done.counted) end
end

-- Hands out again the tickets of a worker that died before BullMQ had them.
function ops.sweep()
  for _, id in ipairs(run('ZRANGEBYSCORE', 'outbox', 0, now - call.leaseMs / 2, 'LIMIT', 0, 1000)) do issued[#issued + 1] = { id, 0 } end
end
`;
