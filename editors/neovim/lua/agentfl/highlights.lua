local results = require("agentfl.results")

local M = {}

local namespace = vim.api.nvim_create_namespace("agentfl.lines")

---Mixes a little of a group's colour into the background, so that syntax colours stay readable.
---@param group string
---@param share number
---@return integer
local function tint(group, share)
  local back = vim.api.nvim_get_hl(0, { name = "Normal", link = false }).bg
    or (vim.o.background == "dark" and 0x000000 or 0xffffff)
  local front = vim.api.nvim_get_hl(0, { name = group, link = false }).fg or 0x808080
  local mixed = 0
  for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
    local from, to = math.floor(back / unit) % 256, math.floor(front / unit) % 256
    mixed = mixed + math.floor(from + (to - from) * share) * unit
  end
  return mixed
end

local function define_groups()
  local dark = vim.o.background == "dark"
  local first = { default = true, bg = tint("DiagnosticWarn", 0.2), ctermbg = dark and 58 or 229 }
  local other = { default = true, bg = tint("DiagnosticInfo", 0.08), ctermbg = dark and 236 or 254 }
  vim.api.nvim_set_hl(0, "AgentFLLens", { default = true, link = "Comment" })
  vim.api.nvim_set_hl(0, "AgentFLValues", { default = true, link = "LspInlayHint" })
  vim.api.nvim_set_hl(0, "AgentFLFirstLine", first)
  vim.api.nvim_set_hl(0, "AgentFLOtherLine", other)
end

define_groups()
vim.api.nvim_create_autocmd("ColorScheme", {
  group = vim.api.nvim_create_augroup("agentfl.highlights", {}),
  callback = define_groups,
})

---Marks the suspect lines in a buffer, and writes their values beside them.
---@param bufnr integer
---@param client vim.lsp.Client?
function M.draw(bufnr, client)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  local best = {} ---@type table<integer, integer> rank by line
  local values = {} ---@type table<integer, string> by line
  for _, folder in pairs(results.folders) do
    for _, suspect in ipairs(client and folder.client_id == client.id and results.suspects(folder) or {}) do
      if results.shows(bufnr, folder, suspect.path) then
        for _, line in ipairs(suspect.suspectLines) do
          best[line] = math.min(best[line] or suspect.rank, suspect.rank)
        end
        for _, inline in ipairs(suspect.inline or {}) do
          values[inline.line] = values[inline.line] or inline.text
        end
      end
    end
  end
  for line, rank in pairs(best) do
    -- The buffer may be ahead of the result, and then another is on its way.
    if line <= vim.api.nvim_buf_line_count(bufnr) then
      local group = rank == 1 and "AgentFLFirstLine" or "AgentFLOtherLine"
      vim.api.nvim_buf_set_extmark(bufnr, namespace, line - 1, 0, { line_hl_group = group })
    end
  end
  for line, text in pairs(values) do
    if line <= vim.api.nvim_buf_line_count(bufnr) then
      local options = { virt_text = { { text, "AgentFLValues" } }, hl_mode = "combine" }
      vim.api.nvim_buf_set_extmark(bufnr, namespace, line - 1, 0, options)
    end
  end
end

return M
