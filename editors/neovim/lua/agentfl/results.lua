-- What the servers have last sent in agentfl/result and agentfl/status.

---@class agentfl.Suspect
---@field rank integer
---@field label string
---@field path string
---@field line integer
---@field column integer in bytes, from 1
---@field endLine integer
---@field suspectLines integer[]
---@field facts string[]
---@field changed boolean
---@field kind? "method"|"field"|"class"|"resource"|"build"
---@field editLines? string[] the first changed lines of its recent edit
---@field inline? { line: integer, text: string }[] the values to show beside its lines

---@class agentfl.FailedTest
---@field name string
---@field label? string for a reader; an older server sends none
---@field message string
---@field path? string
---@field line? integer
---@field crashed? boolean whether its JVM ended while it ran

---@class agentfl.BuildError
---@field message string
---@field path? string
---@field line? integer

---@class agentfl.Fault
---@field failedTests agentfl.FailedTest[]
---@field moreFailedTests? integer beyond those listed
---@field guess boolean whether the evidence singles out no suspect
---@field untraced? boolean whether it was ranked without a trace
---@field suspects agentfl.Suspect[]
---@field unexplained? number the chance that the cause is none of the suspects
---@field rootCause? { type: string, message: string }

---@class agentfl.Folder
---@field client_id integer
---@field uri string
---@field root string
---@field state string
---@field message string
---@field status? "failing"|"passing"|"buildFailed"|"crashed" the newest thing known
---@field headline? string says the status in a line
---@field build_errors agentfl.BuildError[]
---@field faults agentfl.Fault[]
---@field more_faults integer those that are not shown
---@field warnings string[]
---@field also_changed { label: string, path: string, line: integer }[] edits with no tie to a failure

local M = {}

---@type table<string, agentfl.Folder>
M.folders = {}

---Gives a list for JSON's null, which is nil or vim.NIL depending on Neovim's version.
---@param value any
---@return table
function M.list(value)
  return type(value) == "table" and value or {}
end

---@param params table
---@param client_id integer
---@return agentfl.Folder
function M.store(params, client_id)
  local result = M.list(params.result)
  M.folders[params.folder] = {
    client_id = client_id,
    uri = params.folder,
    root = vim.fs.normalize(vim.uri_to_fname(params.folder), { expand_env = false }),
    state = params.state,
    message = params.message,
    status = result.status,
    headline = result.headline,
    build_errors = M.list(result.buildErrors),
    faults = M.list(result.faults),
    more_faults = result.moreFaults or 0,
    warnings = M.list(result.warnings),
    also_changed = M.list(result.alsoChanged),
  }
  return M.folders[params.folder]
end

---@param path string
---@return agentfl.Folder?
local function holding(path)
  local best
  for _, folder in pairs(M.folders) do
    if vim.fs.relpath(folder.root, path) and (not best or #folder.root > #best.root) then
      best = folder
    end
  end
  return best
end

---Returns the folder of the current buffer, else of the working directory, else the only one.
---@return agentfl.Folder?
function M.current()
  local all = vim.tbl_values(M.folders)
  if #all <= 1 then
    return all[1]
  end
  return holding(vim.api.nvim_buf_get_name(0)) or holding(vim.fn.getcwd())
end

---Returns the suspects of the first fault, then those of the next.
---@param folder agentfl.Folder
---@return agentfl.Suspect[] suspects
---@return integer[] faults the index of each one's fault, from 0
function M.suspects(folder)
  local suspects, faults = {}, {}
  for index, fault in ipairs(folder.faults) do
    for _, suspect in ipairs(fault.suspects) do
      table.insert(suspects, suspect)
      table.insert(faults, index - 1)
    end
  end
  return suspects, faults
end

---@param folder agentfl.Folder
---@param path string relative to the folder
---@return string
function M.file(folder, path)
  return vim.fs.joinpath(folder.root, path)
end

---Tells whether a buffer shows a file of a result, perhaps through a symbolic link.
---@param bufnr integer
---@param folder agentfl.Folder
---@param path string
---@return boolean
function M.shows(bufnr, folder, path)
  local name = vim.api.nvim_buf_get_name(bufnr)
  return vim.fs.basename(name) == vim.fs.basename(path)
    and vim.fn.resolve(name) == vim.fn.resolve(M.file(folder, path))
end

---Puts the text of a user or a model on one line, with control characters spelled out.
---@param text string
---@return string
function M.plain(text)
  return vim.fn.strtrans((text:gsub("[%z\t\r\n]+", " ")))
end

---@param fault agentfl.Fault
---@param suspect agentfl.Suspect
---@return string
function M.guess_note(fault, suspect)
  return suspect.rank == 1 and fault.guess and " (a guess)" or ""
end

---Leaves out a method's parameters.
---@param suspect agentfl.Suspect
---@return string
function M.short_name(suspect)
  local in_file = suspect.kind == "resource" or suspect.kind == "build"
  return M.plain(in_file and suspect.label or (suspect.label:gsub("%b()$", "")))
end

---Names the folder's first suspect, and says if it is a guess.
---@param folder agentfl.Folder
---@return string?
function M.first_suspect(folder)
  for _, fault in ipairs(folder.faults) do
    local first = fault.suspects[1]
    if first then
      return M.short_name(first) .. M.guess_note(fault, first)
    end
  end
end

---Tells whether a fault lacks a trace that is not on its way, and could get one.
---@param folder agentfl.Folder
---@return boolean
function M.may_trace(folder)
  return folder.status ~= "buildFailed"
    and folder.state ~= "testing"
    and folder.state ~= "tracing"
    and vim.iter(folder.faults):any(function(fault)
      return fault.untraced
    end)
end

---Counts the faults that are not shown, if there are any.
---@param folder agentfl.Folder
---@return string?
function M.more_faults(folder)
  if folder.more_faults > 0 then
    return ("%d more %s"):format(folder.more_faults, folder.more_faults == 1 and "fault" or "faults")
  end
end

return M
