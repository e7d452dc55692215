local results = require("agentfl.results")

local M = {}

local DOCTOR_TIMEOUT_MS = 60000

---Runs `agentfl-lsp doctor` with the model that the editor's settings name.
---@param config vim.lsp.Config
---@param root string
local function doctor(config, root)
  local settings =
    vim.tbl_extend("force", config.init_options or {}, vim.tbl_get(config, "settings", "agentfl") or {})
  local env = vim.tbl_extend("force", config.cmd_env or {}, {
    AGENTFL_MODEL = settings.model,
    AGENTFL_BASE_URL = settings.baseUrl,
  })
  local run = vim
    .system({ config.cmd[1], "doctor", root }, { env = env, text = true })
    :wait(DOCTOR_TIMEOUT_MS)
  local report = run.code == 0 and vim.health.info or vim.health.warn
  report(vim.trim(run.stdout .. run.stderr))
end

function M.check()
  vim.health.start("agentfl")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local config = vim.lsp.config.agentfl
  local program = type(config.cmd) == "table" and config.cmd[1]
  if program and vim.fn.executable(program) == 0 then
    return vim.health.error(program .. " is not on PATH", "See :help agentfl-install")
  elseif program then
    vim.health.ok("The server is " .. vim.fn.exepath(program))
  end
  if not vim.lsp.is_enabled("agentfl") then
    vim.health.warn("The server is not enabled", 'Add vim.lsp.enable("agentfl") to your configuration')
  elseif not next(results.folders) then
    vim.health.info("It starts when you open a Java or Kotlin file of a Maven or Gradle project")
  end

  for _, folder in vim.spairs(results.folders) do
    vim.health.start(folder.root)
    local report = folder.state == "failed" and vim.health.error or vim.health.ok
    report(vim.trim(("State: %s. %s"):format(folder.state, results.plain(folder.message))))
    for _, warning in ipairs(folder.warnings) do
      vim.health.warn(results.plain(warning))
    end
    if program then
      doctor(config, folder.root)
    end
  end
end

return M
