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

---@param folder agentfl.Folder
local function changed(folder)
  local client = vim.lsp.get_client_by_id(folder.client_id)
  for bufnr in pairs(client and client.attached_buffers or {}) do
    M.redraw(bufnr)
  end
  quickfix.update(folder)
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds("User", { pattern = "AgentFLUpdate", modeline = false })
end

---Says in one line that a localization has ended, as its marks may be in a file that is not in sight.
---@param folder agentfl.Folder
local function announce(folder)
  local first = results.suspects(folder)[1]
  if first then
    vim.notify(("AgentFL: %s. #1 is %s"):format(results.plain(folder.message), results.short_name(first)))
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

---@param client_id integer
function M.on_exit(client_id)
  for uri, folder in pairs(results.folders) do
    if folder.client_id == client_id then
      results.folders[uri], folder.faults = nil, {}
      changed(folder)
    end
  end
end

return M
