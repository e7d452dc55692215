local results = require("agentfl.results")

local M = {}

local busy = { waiting = true, testing = true, tracing = true, reviewing = true }
local troubles = { buildFailed = "build failed", crashed = "a test crashed" }

---Returns a few words for a statusline, or "" when there is nothing to say.
---@return string
function M.status()
  local folder = results.current()
  if not folder then
    return ""
  end
  local words = {}
  local first = results.first_suspect(folder)
  words[1] = troubles[folder.status]
  if first then
    table.insert(words, "#1 " .. first .. (folder.status == "buildFailed" and " (from before)" or ""))
  end
  words[#words + 1] = results.more_faults(folder)
  if results.may_trace(folder) then
    table.insert(words, "not traced")
  end
  if folder.state == "reviewing" and vim.startswith(folder.message, "Waiting for ") then
    table.insert(words, results.plain(folder.message))
  elseif busy[folder.state] then
    table.insert(words, folder.state .. "…")
  elseif folder.state == "failed" then
    table.insert(words, "failed")
  end
  -- Some statusline plugins expand "%" in what they are given.
  return #words == 0 and "" or ("AgentFL " .. table.concat(words, " · "):gsub("%%", ""))
end

return M
