local results = require("agentfl.results")

local M = {}

-- A method can be a suspect of several faults, so the cursor alone does not say where we are.
local last = 0
-- The list's current item at the last jump. If it has changed, the user has since gone by the list.
local listed = 0

---@param folder agentfl.Folder
---@param suspects agentfl.Suspect[]
---@return integer? index of the suspect that holds the cursor
local function at_cursor(folder, suspects)
  local line = vim.fn.line(".")
  local function holds_cursor(suspect)
    return suspect
      and suspect.line <= line
      and line <= suspect.endLine
      and results.shows(0, folder, suspect.path)
  end
  if holds_cursor(suspects[last]) then
    return last
  end
  for index, suspect in ipairs(suspects) do
    if holds_cursor(suspect) then
      return index
    end
  end
end

---Returns the fault by which the user came to the suspect at the cursor, if that is known.
---@param folder agentfl.Folder
---@return integer? index from 0
function M.fault_at_cursor(folder)
  local suspects, faults = results.suspects(folder)
  local jumped = at_cursor(folder, suspects) == last and faults[last] or nil
  if jumped and listed == vim.fn.getqflist({ idx = 0 }).idx then
    return jumped
  end
  return require("agentfl.quickfix").fault_at_cursor() or jumped
end

---Jumps to the next or previous suspect by rank, and wraps around.
---@param folder agentfl.Folder with at least one suspect
---@param step 1|-1
function M.jump(folder, step)
  local suspects = results.suspects(folder)
  local from = at_cursor(folder, suspects) or (step == 1 and 0 or 1)
  last, listed = from, vim.fn.getqflist({ idx = 0 }).idx
  -- The server may not have seen yet that a file is gone.
  for _ = 1, #suspects do
    last = (last - 1 + step) % #suspects + 1
    if vim.uv.fs_stat(results.file(folder, suspects[last].path)) then
      break
    end
  end
  local suspect = suspects[last]
  if vim.bo.buftype ~= "" then
    vim.cmd.wincmd("p") -- out of the quickfix list, an explanation or a terminal
  end
  vim.cmd("normal! m'")
  if not results.shows(0, folder, suspect.path) then
    vim.cmd("edit " .. vim.fn.fnameescape(results.file(folder, suspect.path)))
  end
  vim.fn.cursor(suspect.line, suspect.column)
  vim.cmd("normal! zvzz")
  vim.api.nvim_echo({ { ("#%d %s"):format(suspect.rank, results.plain(suspect.label)) } }, false, {})
end

return M
