-- Twelve faults, of which the real server shows ten until the user asks for all.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")

---@return { [1]: integer, [2]: string? } faults the number that are marked, and the status's count of the rest
local function shown()
  local warnings = vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.WARN })
  return { #warnings, require("agentfl").status():match("%d+ more faults") }
end

vim.lsp.config("agentfl", { settings = { agentfl = { rerun = "never" } } })
vim.lsp.enable("agentfl")
vim.cmd.edit("src/main/java/parts/Part0.java")
check.eventually("at first", shown, { 10, "2 more faults" })
vim.cmd("AgentFL list")
check.contains("the list", check.text(0), "|    | Not shown: 2 more faults.", "Failed: Part0Test.divides")
vim.cmd("AgentFL all")
check.eventually("on request", shown, { 12 })
check.equal("errors", vim.v.errmsg, "")
