local prompts = require("agentfl.prompts")

local M = {}

local buffer = -1

---@param markdown string
---@param root string?
local function show(markdown, root)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    buffer = vim.api.nvim_create_buf(false, true)
    vim.bo[buffer].bufhidden = "wipe"
    vim.api.nvim_buf_set_name(buffer, "agentfl://explanation")
  end
  -- A concealed URL still takes room when a line wraps, and gF follows the label as well.
  markdown = markdown:gsub("%[(`[^`\n]+`)%]%(file:[^)`%s]*%)", "%1")
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(vim.trim(markdown), "\n"))
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].path = vim.fn.escape(root or ".", " ,")

  local window = vim.fn.win_findbuf(buffer)[1]
    or vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and "right" or "below" })
  vim.api.nvim_set_current_win(window)
  vim.bo[buffer].filetype = "markdown"
  pcall(vim.treesitter.start, buffer) -- Some builds of Neovim lack the parser.
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.conceallevel, options.concealcursor = true, true, 2, "n"
  options.number, options.relativenumber, options.signcolumn = false, false, "no"
  vim.api.nvim_win_set_cursor(window, { 1, 0 })
end

---Shows the full account of a fault in a split.
---@param client vim.lsp.Client
---@param argument table? of agentfl.explain
function M.open(client, argument)
  local params = { command = "agentfl.explain", arguments = { argument } }
  client:request("workspace/executeCommand", params, function(err, result)
    if err then
      prompts.warn(err.message)
    else
      show(result.markdown, client.root_dir)
    end
  end)
end

return M
