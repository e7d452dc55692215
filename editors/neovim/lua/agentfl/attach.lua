-- The server starts from Java and Kotlin buffers only. Other files join it when they hold a suspect.

local results = require("agentfl.results")

local M = {}

---@param bufnr integer
---@param folder agentfl.Folder
local function attach(bufnr, folder)
  if
    not vim.api.nvim_buf_is_loaded(bufnr)
    or vim.bo[bufnr].buftype ~= ""
    or vim.bo[bufnr].filetype == "java"
    or vim.bo[bufnr].filetype == "kotlin"
    or vim.lsp.buf_is_attached(bufnr, folder.client_id)
  then
    return
  end
  local client = vim.lsp.get_client_by_id(folder.client_id)
  for _, suspect in ipairs(client and not client:is_stopped() and results.suspects(folder) or {}) do
    if results.shows(bufnr, folder, suspect.path) then
      vim.lsp.buf_attach_client(bufnr, folder.client_id)
      return
    end
  end
end

---Attaches a folder's client to the open files that hold its suspects.
---@param folder agentfl.Folder
function M.all(folder)
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    attach(bufnr, folder)
  end
end

vim.api.nvim_create_autocmd({ "BufReadPost", "FileType" }, {
  group = vim.api.nvim_create_augroup("agentfl.attach", {}),
  -- Later, because on FileType Neovim detaches the clients that are for other types.
  callback = vim.schedule_wrap(function(event)
    for _, folder in pairs(results.folders) do
      attach(event.buf, folder)
    end
  end),
})

return M
