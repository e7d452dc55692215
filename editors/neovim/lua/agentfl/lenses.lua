-- Shows our code lenses without turning on those of the Java language server beside us.

local results = require("agentfl.results")

local M = {}

local namespace = vim.api.nvim_create_namespace("agentfl.lenses")

---@param bufnr integer
---@param lenses lsp.CodeLens[]
local function draw_above_lines(bufnr, lenses)
  local titles = {} ---@type table<integer, string[]> by row
  for _, lens in ipairs(lenses) do
    local row = lens.range.start.line
    titles[row] = vim.list_extend(titles[row] or {}, { lens.command.title })
  end
  for row, words in pairs(titles) do
    if row < vim.api.nvim_buf_line_count(bufnr) then
      local indent = vim.api.nvim_buf_call(bufnr, function()
        return vim.fn.indent(row + 1)
      end)
      vim.api.nvim_buf_set_extmark(bufnr, namespace, row, 0, {
        virt_lines = { { { (" "):rep(indent) .. table.concat(words, " | "), "AgentFLLens" } } },
        virt_lines_above = true,
      })
    end
  end
end

---Neovim 0.12 ignores a server's request to refresh lenses once the buffer has been edited.
---@param bufnr integer
---@param lenses lsp.CodeLens[]
local function restart_builtin(bufnr, lenses)
  local titles = vim.tbl_map(function(lens)
    return lens.command.title
  end, lenses)
  if not vim.deep_equal(titles, vim.b[bufnr].agentfl_lenses or {}) then
    vim.b[bufnr].agentfl_lenses = titles
    vim.lsp.codelens.enable(false, { bufnr = bufnr })
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end
end

---@param bufnr integer
---@param client vim.lsp.Client
---@param lenses lsp.CodeLens[]
local function show(bufnr, client, lenses)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  if not vim.lsp.codelens.is_enabled then
    -- Neovim 0.11 runs only the lenses that it has saved.
    vim.lsp.codelens.save(lenses, bufnr, client.id)
    vim.lsp.codelens.display(lenses, bufnr, client.id)
  elseif vim.lsp.codelens.is_enabled({ bufnr = bufnr }) then
    restart_builtin(bufnr, lenses)
  else
    draw_above_lines(bufnr, lenses)
  end
end

---@param bufnr integer
---@param client vim.lsp.Client?
function M.draw(bufnr, client)
  if not client then
    vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
    return
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
  client:request("textDocument/codeLens", params, function(err, lenses)
    if not err and vim.lsp.buf_is_attached(bufnr, client.id) then
      show(bufnr, client, results.list(lenses))
    end
  end, bufnr)
end

return M
