local attach = require("agentfl.attach")
local highlights = require("agentfl.highlights")
local lenses = require("agentfl.lenses")
local quickfix = require("agentfl.quickfix")
local results = require("agentfl.results")

local M = {}

---@param bufnr integer
function M.redraw(bufnr)
  if vim.api.nvim_buf_is_loaded(bufnr) then
    local client = vim.lsp.get_clients({ bufnr = bufnr, name = "agentfl" })[1]
    highlights.draw(bufnr, client)
    lenses.draw(bufnr, client)
  end
end

local function status_changed()
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds("User", { pattern = "AgentFLUpdate", modeline = false })
end

---@param folder agentfl.Folder
local function changed(folder)
  local client = vim.lsp.get_client_by_id(folder.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    M.redraw(bufnr)
  end
  attach.all(folder)
  quickfix.update(folder)
  status_changed()
end

---Says in one line that a localization has ended, as its marks may be in a file that is not in sight.
---@param folder agentfl.Folder
local function announce(folder)
  local first = results.first_suspect(folder)
  -- The server itself tells of a failed build.
  if first and folder.status ~= "buildFailed" then
    local more = results.more_faults(folder)
    local rest = more and (". :AgentFL all shows %s"):format(more) or ""
    if results.may_trace(folder) then
      rest = rest .. ". Weak ranking: :AgentFL trace"
    end
    vim.notify(("AgentFL: %s. #1 is %s%s"):format(results.plain(folder.message), first, rest))
  end
end

---@param params table
---@param client_id integer
function M.on_result(params, client_id)
  local before = results.folders[params.folder]
  local folder = results.store(params, client_id)
  changed(folder)
  if folder.state == "done" and not (before and before.state == "done") then
    announce(folder)
  end
end

---Takes a new state or message. The result is as it was, so no mark is drawn again.
---@param params { folder: string, state: string, message: string }
function M.on_status(params)
  local folder = results.folders[params.folder]
  if folder then
    local ended = params.state == "done" and folder.state ~= "done"
    folder.state, folder.message = params.state, params.message
    status_changed()
    if ended then
      announce(folder)
    end
  end
end

---@param client_id integer
function M.on_exit(client_id)
  for uri, folder in pairs(results.folders) do
    if folder.client_id == client_id then
      results.folders[uri], folder.faults, folder.more_faults = nil, {}, 0
      folder.status, folder.build_errors = nil, {}
      changed(folder)
    end
  end
end

return M
