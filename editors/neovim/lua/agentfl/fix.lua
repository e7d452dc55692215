local prompts = require("agentfl.prompts")

local M = {}

local buffer = -1

---@param client vim.lsp.Client
---@param command string
---@param argument table?
---@param on_result fun(result: any)
local function execute(client, command, argument, on_result)
  local params = { command = command, arguments = { argument } }
  client:request("workspace/executeCommand", params, function(err, result)
    if err then
      prompts.warn(err.message)
    else
      on_result(result)
    end
  end)
end

local function close()
  if vim.api.nvim_buf_is_valid(buffer) then
    vim.api.nvim_buf_delete(buffer, { force = true })
  end
end

---Shows a fault's patch in a split, and leaves the cursor where it is.
---@param client vim.lsp.Client
---@param argument table? of agentfl.showFix
function M.show(client, argument)
  execute(client, "agentfl.showFix", argument, function(result)
    close()
    local lines = vim.split(vim.trim(result.diff), "\n")
    buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_name(buffer, "agentfl://fix")
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
    vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable = "wipe", false
    vim.api.nvim_open_win(buffer, false, { split = "below", height = math.min(#lines, 16) })
    vim.bo[buffer].filetype = "diff"
  end)
end

---Has the server write a fault's patch, and reads the files again.
---@param client vim.lsp.Client
---@param argument table? of agentfl.applyFix
function M.apply(client, argument)
  execute(client, "agentfl.applyFix", argument, function()
    close()
    for bufnr in pairs(client.attached_buffers) do
      vim.cmd.checktime(tostring(bufnr))
    end
  end)
end

return M
