local prompts = require("agentfl.prompts")
local results = require("agentfl.results")

local M = {}

---@alias agentfl.Subcommand fun(folder: agentfl.Folder, client: vim.lsp.Client)

---Names the folder and the place of the cursor, which is all that any command needs.
---@param folder agentfl.Folder
---@param client vim.lsp.Client
---@return table
local function here(folder, client)
  local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local uri = vim.bo.buftype == "" and cursor.textDocument.uri or nil
  local fault = require("agentfl.navigate").fault_at_cursor(folder)
  return { folder = folder.uri, uri = uri, position = cursor.position, fault = fault }
end

---@param name string
---@param started? string what to say once the server has taken it up
---@return agentfl.Subcommand
local function on_server(name, started)
  return function(folder, client)
    local params = { command = name, arguments = { here(folder, client) } }
    client:request("workspace/executeCommand", params, function(err)
      if err then
        prompts.warn(err.message)
      elseif started then
        vim.notify("AgentFL: " .. started)
      end
    end)
  end
end

---@param step 1|-1
---@return agentfl.Subcommand
local function jump(step)
  return function(folder)
    if #results.suspects(folder) == 0 then
      return prompts.warn("There are no suspects.")
    end
    require("agentfl.navigate").jump(folder, step)
  end
end

---@type table<string, agentfl.Subcommand>
local subcommands = {
  test = on_server("agentfl.runTests", "Running the tests…"),
  trace = on_server("agentfl.trace", "Tracing the failed tests…"),
  experiment = on_server("agentfl.experiment", "Re-running the failed tests with small changes…"),
  fix = on_server("agentfl.fix", "Looking for a fix…"),
  localize = on_server("agentfl.localize"),
  cancel = on_server("agentfl.cancel"),
  clear = on_server("agentfl.clear"),
  dismiss = on_server("agentfl.dismiss"),
  all = on_server("agentfl.showAllFaults"),
  ask = on_server("agentfl.askAgain"),
  next = jump(1),
  prev = jump(-1),
  explain = function(folder, client)
    require("agentfl.explain").open(client, here(folder, client))
  end,
  diff = function(folder, client)
    require("agentfl.fix").show(client, here(folder, client))
  end,
  apply = function(folder, client)
    require("agentfl.fix").apply(client, here(folder, client))
  end,
  list = function(folder)
    if #folder.faults == 0 and folder.status ~= "buildFailed" and folder.status ~= "crashed" then
      return prompts.warn("There are no failed tests. :AgentFL test runs the tests.")
    end
    require("agentfl.quickfix").open(folder)
  end,
}

---@param prefix string
---@return string[]
function M.complete(prefix)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, prefix)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

---@param name string
function M.run(name)
  name = vim.trim(name)
  local subcommand = subcommands[name == "" and "list" or name]
  if not subcommand then
    return prompts.warn(("%s is not one of %s."):format(name, table.concat(M.complete(""), ", ")))
  end
  local folder = results.current()
  local client = folder and vim.lsp.get_client_by_id(folder.client_id)
  if not (folder and client) then
    return prompts.warn("Open a Java or Kotlin file of the project first, or see :checkhealth agentfl.")
  end
  subcommand(folder, client)
end

return M
