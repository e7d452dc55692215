local M = {}

local RETRY_MS = 200

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

---@param text string
function M.warn(text)
  vim.notify("AgentFL: " .. text, vim.log.levels.WARN)
end

---@param params lsp.ShowMessageParams
function M.message(params)
  vim.notify(params.message, levels[params.type] or vim.log.levels.INFO)
end

---Holds the server's question back until Normal mode, so that typing cannot answer it by accident.
---@async
---@type lsp.Handler
function M.question(...)
  local thread = coroutine.running()
  repeat
    vim.defer_fn(function()
      assert(coroutine.resume(thread))
    end, RETRY_MS)
    coroutine.yield()
  until vim.fn.mode(true) == "n" or vim.fn.mode(true) == "nt"
  vim.cmd.redraw() -- The first marks should be in sight behind it.
  return vim.lsp.handlers["window/showMessageRequest"](...)
end

return M
