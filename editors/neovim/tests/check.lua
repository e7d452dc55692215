-- Helpers for scripts that run under `nvim -l`, where an error ends Neovim with status 1.

local M = {}

-- Only a failing test waits this long.
local PATIENCE_MS = 180000

M.notices = {}
vim.notify = function(text)
  table.insert(M.notices, text)
end

function M.equal(what, got, want)
  if not vim.deep_equal(got, want) then
    error(
      ("%s: got %s, want %s\nnotices: %s"):format(
        what,
        vim.inspect(got),
        vim.inspect(want),
        vim.inspect(M.notices)
      ),
      2
    )
  end
end

function M.contains(what, text, ...)
  for _, part in ipairs({ ... }) do
    assert(text:find(part, 1, true), ("%s lacks %q:\n%s"):format(what, part, text))
  end
end

---Waits until get() gives want.
function M.eventually(what, get, want)
  vim.wait(PATIENCE_MS, function()
    return vim.deep_equal(get(), want)
  end, 20)
  M.equal(what, get(), want)
end

-- A server that outlived Neovim would write to the cache while the test deletes it.
vim.api.nvim_create_autocmd("VimLeavePre", {
  callback = function()
    for _, client in ipairs(vim.lsp.get_clients()) do
      client:stop()
    end
    vim.wait(PATIENCE_MS, function()
      return #vim.lsp.get_clients() == 0
    end, 20)
  end,
})

function M.text(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), "\n")
end

---Returns what the extmarks of the current buffer show, by line, as pick finds it in their details.
local function drawn(pick)
  vim.cmd.redraw()
  local found = {}
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    found[mark[2] + 1] = pick(mark[4]) or found[mark[2] + 1]
  end
  return found
end

function M.highlights()
  return drawn(function(details)
    return details.line_hl_group
  end)
end

function M.values()
  return drawn(function(details)
    local chunk = details.virt_text and details.virt_text[1]
    return chunk and chunk[2] == "AgentFLValues" and chunk[1] or nil
  end)
end

function M.git(...)
  local user = { "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false" }
  local done = vim.system(vim.iter({ "git", user, { ... } }):flatten():totable()):wait()
  assert(done.code == 0, done.stderr)
end

---Returns the first lens of each line.
function M.lenses()
  return drawn(function(details)
    for _, chunk in ipairs(details.virt_lines and details.virt_lines[1] or details.virt_text or {}) do
      if chunk[2] == "LspCodeLens" or chunk[2] == "AgentFLLens" then
        return vim.trim(chunk[1]:match("[^|]*"))
      end
    end
  end)
end

---Returns the texts of the quickfix list, a line each.
function M.list()
  return vim
    .iter(vim.fn.getqflist())
    :map(function(item)
      return item.text
    end)
    :join("\n")
end

function M.cursor()
  return vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")
end

return M
