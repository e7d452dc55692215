-- The folder may have joined 'runtimepath' after plugins were loaded.
vim.cmd.runtime("plugin/agentfl.lua")

---Hands the command of a lens or a code action to a function of ours, which is loaded only then.
---@param module string
---@param name string
---@return fun(command: lsp.Command, context: table)
local function handled_by(module, name)
  return function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    require(module)[name](client, command.arguments and command.arguments[1])
  end
end

---@type vim.lsp.Config
return {
  cmd = { "agentfl-lsp", "serve" },
  filetypes = { "java", "kotlin" },
  root_dir = function(bufnr, on_dir)
    local root = require("agentfl.root").find(vim.api.nvim_buf_get_name(bufnr))
    if root then
      on_dir(root)
    end
  end,
  capabilities = {
    experimental = { agentfl = true, agentflCompact = true },
    -- jdtls speaks only this, and Neovim warns of servers that differ in one buffer.
    general = { positionEncodings = { "utf-16" } },
  },
  handlers = {
    ["agentfl/result"] = function(_, params, context)
      require("agentfl.events").on_result(params, context.client_id)
    end,
    ["agentfl/status"] = function(_, params)
      require("agentfl.events").on_status(params)
    end,
    ["agentfl/withdrawQuestion"] = function(_, params)
      require("agentfl.prompts").withdraw(params)
    end,
    ["window/showMessage"] = function(_, params)
      require("agentfl.prompts").message(params)
    end,
    ["window/showMessageRequest"] = function(...)
      return require("agentfl.prompts").question(...)
    end,
  },
  commands = {
    ["agentfl.explain"] = handled_by("agentfl.explain", "open"),
    ["agentfl.showFix"] = handled_by("agentfl.fix", "show"),
    ["agentfl.applyFix"] = handled_by("agentfl.fix", "apply"),
  },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require("agentfl.events").on_exit(client_id)
  end),
}
