local results = require("agentfl.results")

local M = {}

---@type table<string, { id: integer, items: table[] }> by folder
local lists = {}

-- The chance of a cause outside the list from which the list says so.
local DOUBT_FROM = 0.25
local SHOWN_CHANGES = 5

---@param folder agentfl.Folder
---@return table[]
local function items_of(folder)
  local items = {}
  local function add(place, text)
    table.insert(items, {
      filename = place.path and results.file(folder, place.path),
      module = place.path and vim.fs.basename(place.path),
      lnum = place.line,
      col = place.column,
      text = results.plain(text),
    })
  end
  if folder.status == "buildFailed" or folder.status == "crashed" then
    add({}, folder.headline .. ".")
  end
  for _, problem in ipairs(folder.build_errors) do
    add({ path = problem.path, line = problem.line }, "Error: " .. problem.message)
  end
  if folder.status == "buildFailed" and #folder.faults > 0 then
    add({}, "What follows is from before the build broke.")
  elseif results.may_trace(folder) then
    add({}, "Not traced, so this ranking is weak. :AgentFL trace re-runs the failed tests.")
  end
  for index, fault in ipairs(folder.faults) do
    if fault.rootCause then
      local name, message = fault.rootCause.type:match("[^.]*$"), fault.rootCause.message
      add({}, "Root cause: " .. name .. (message ~= "" and ": " .. message or ""))
    end
    for _, suspect in ipairs(fault.suspects) do
      local reason = suspect.changed and "edited since the run" or results.list(suspect.facts)[1]
      local name = suspect.label .. results.guess_note(fault, suspect)
      add(suspect, ("#%d %s%s"):format(suspect.rank, name, reason and ": " .. reason or ""))
      items[#items].user_data = { agentfl_fault = index - 1 }
      -- These have no place, so :cnext goes on to the next suspect.
      for _, line in ipairs(results.list(suspect.editLines)) do
        add({}, "   " .. line)
      end
    end
    if (fault.unexplained or 0) >= DOUBT_FROM and #fault.suspects > 0 then
      local chance = math.min(100 * fault.unexplained, 99)
      add({}, ("The cause may be none of these suspects (a %.0f%% chance)."):format(chance))
    end
    for _, test in ipairs(fault.failedTests) do
      local outcome = test.crashed and "Crashed" or "Failed"
      add(test, ("%s: %s: %s"):format(outcome, test.label or test.name, test.message))
    end
    if fault.moreFailedTests then
      add({}, ("Failed: %d more"):format(fault.moreFailedTests))
    end
  end
  local more = results.more_faults(folder)
  if more then
    add({}, ("Not shown: %s. :AgentFL all shows them."):format(more))
  end
  local edits = #folder.faults > 0 and folder.also_changed or {}
  for _, edit in ipairs(vim.list_slice(edits, 1, SHOWN_CHANGES)) do
    add(edit, "Also changed: " .. edit.label)
  end
  if #edits > SHOWN_CHANGES then
    add({}, ("Also changed: %d more"):format(#edits - SHOWN_CHANGES))
  end
  return items
end

---Lines the places up, so that the ranks stand in a column.
---@param request { id: integer, start_idx: integer, end_idx: integer }
---@return string[]
local function format(request)
  local items = vim.fn.getqflist({ id = request.id, items = true }).items
  local width = 0
  for _, item in ipairs(items) do
    width = math.max(width, vim.fn.strdisplaywidth(item.module))
  end
  return vim.tbl_map(function(item)
    return vim.fn.printf("%-*S |%4s| %s", width, item.module, item.lnum > 0 and item.lnum or "", item.text)
  end, vim.list_slice(items, request.start_idx, request.end_idx))
end

---Keeps a list that was opened earlier up to date, whether or not it is the current one.
---@param folder agentfl.Folder
function M.update(folder)
  local list = lists[folder.uri]
  local items = list and items_of(folder)
  if list and not vim.deep_equal(items, list.items) then
    list.items = items
    vim.fn.setqflist({}, "u", { id = list.id, items = items })
  end
end

---Returns the fault of the list's current item, if the cursor is on that suspect.
---@return integer? index from 0
function M.fault_at_cursor()
  local index = vim.fn.getqflist({ idx = 0 }).idx
  local item = vim.fn.getqflist({ idx = index, items = true }).items[1]
  if item and item.bufnr == vim.api.nvim_get_current_buf() and item.lnum == vim.fn.line(".") then
    return results.list(item.user_data).agentfl_fault
  end
end

---@param folder agentfl.Folder
function M.open(folder)
  local items = items_of(folder)
  local ours = lists[folder.uri] and lists[folder.uri].id == vim.fn.getqflist({ id = 0 }).id
  vim.fn.setqflist(
    {},
    ours and "r" or " ",
    { title = "AgentFL suspects", items = items, quickfixtextfunc = format }
  )
  lists[folder.uri] = { id = vim.fn.getqflist({ id = 0 }).id, items = items }
  vim.cmd(("botright copen %d"):format(math.min(#items, 10)))
  vim.opt_local.wrap = false
end

return M
