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

---@type table<string, boolean> whether a question that is held back is still wanted, by its message
local wanted = {}

---@param params { message: string }
function M.withdraw(params)
  wanted[params.message] = nil
end

---Holds the server's question back until Normal mode, so that typing cannot answer it by accident.
---@async
---@type lsp.Handler
function M.question(err, params, ...)
  wanted[params.message] = true
  local thread = coroutine.running()
  repeat
    vim.defer_fn(function()
      assert(coroutine.resume(thread))
    end, RETRY_MS)
    coroutine.yield()
    if not wanted[params.message] then
      return vim.NIL
    end
  until vim.fn.mode(true) == "n" or vim.fn.mode(true) == "nt"
  vim.cmd.redraw() -- The first marks should be in sight behind it.
  return vim.lsp.handlers["window/showMessageRequest"](err, params, ...)
end

return M
