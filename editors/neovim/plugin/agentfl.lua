if vim.g.loaded_agentfl then
  return
end
vim.g.loaded_agentfl = true

vim.api.nvim_create_user_command("AgentFL", function(command)
  require("agentfl.commands").run(command.args)
end, {
  desc = "Find what makes the tests fail",
  nargs = "?",
  bar = true,
  complete = function(prefix)
    return require("agentfl.commands").complete(prefix)
  end,
})

vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
  group = vim.api.nvim_create_augroup("agentfl", {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "agentfl" then
      -- The client joins or leaves the buffer only after the event.
      vim.schedule(function()
        require("agentfl.events").redraw(event.buf)
        require("agentfl.runners").hook()
      end)
    end
  end,
})
