-- The folder may have joined 'runtimepath' after plugins were loaded.
vim.cmd.runtime("plugin/agentfl.lua")

---@type vim.lsp.Config
return {
  cmd = { "agentfl-lsp", "serve" },
  filetypes = { "java" },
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
    ["agentfl.explain"] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      require("agentfl.explain").open(client, command.arguments and command.arguments[1])
    end,
  },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require("agentfl.events").on_exit(client_id)
  end),
}
