-- Adds the tracer to the tests that nvim-jdtls and neotest-java start, which leave no report.

local M = {}

-- After this a run starts without the tracer. The server may be waiting for the user's answer.
local PATIENCE_MS = 45000

local test_runners = {
  ["org.eclipse.jdt.internal.junit.runner.RemoteTestRunner"] = true,
  ["com.microsoft.java.test.runner.Launcher"] = true,
  ["org.testng.TestNG"] = true,
  ["org.junit.runner.JUnitCore"] = true,
  ["org.junit.platform.console.ConsoleLauncher"] = true,
}

---Asks the server of the project that holds a path. It calls back once, and never at once.
---@param path string
---@param callback fun(option: string?)
local function ask(path, callback)
  local answered = false
  local function answer(option)
    if not answered then
      answered = true
      callback(option)
    end
  end
  vim.schedule(function()
    local real = vim.uv.fs_realpath(path) or path
    local client = vim.iter(vim.lsp.get_clients({ name = "agentfl" })):find(function(candidate)
      local root = candidate.root_dir
      return root ~= nil and vim.fs.relpath(vim.uv.fs_realpath(root) or root, real) ~= nil
    end)
    local params = { command = "agentfl.jvmOption", arguments = { { uri = vim.uri_from_fname(path) } } }
    local sent = client
      and client:request("workspace/executeCommand", params, function(_, result)
        answer(type(result) == "table" and result.option or nil)
      end)
    vim.defer_fn(answer, sent and PATIENCE_MS or 0)
  end)
end

---nvim-dap calls this in a coroutine before each session. nvim-jdtls runs tests as sessions.
---@async
---@param config table
---@return table
local function on_config(config)
  local main = type(config.mainClass) == "string" and config.mainClass:gsub(".*/", "")
  if config.type ~= "java" or config.request ~= "launch" or not test_runners[main] then
    return config
  end
  local thread = coroutine.running()
  -- Other listeners may not have expanded a variable or a function yet.
  local has_folder = type(config.cwd) == "string" and vim.uv.fs_stat(config.cwd)
  ask(has_folder and config.cwd or vim.api.nvim_buf_get_name(0), function(option)
    assert(coroutine.resume(thread, option))
  end)
  local option, args = coroutine.yield(), config.vmArgs or ""
  if not option or type(args) ~= "string" or args:find(option, 1, true) then
    return config
  end
  -- The debugger splits the line as the platform does, and on Windows a backslash is plain.
  local quoted = '"' .. (vim.fn.has("win32") == 1 and option or vim.fn.escape(option, '"\\')) .. '"'
  return vim.tbl_extend("force", config, { vmArgs = args .. " " .. quoted })
end

---@type table<table, string> what was last added to an adapter's options
local added = setmetatable({}, { __mode = "k" })

---Sets neotest-java's `jvm_args` for one run. An environment variable would miss its debug mode.
---@async
---@param tree table
---@param args table
local function before_neotest(tree, args)
  local project = require("neotest.config").projects[tree:root():data().path]
  for _, adapter in ipairs(project.adapters) do
    if adapter.name == "neotest-java" and adapter.config then
      local option = require("nio").wrap(ask, 2)(tree:data().path)
      local options = vim.tbl_filter(function(own)
        return own ~= added[adapter]
      end, adapter.config.jvm_args or {})
      -- Outside the debugger, its command is a line for the shell.
      local debugs = (args.strategy or project.default_strategy) == "dap"
      added[adapter] = option and (debugs and option or vim.fn.shellescape(option))
      table.insert(options, added[adapter])
      adapter.config.jvm_args = options
    end
  end
end

---Puts our `run.augment` in front of the user's settings, which a later setup() would replace.
local function hook_neotest()
  local config = require("neotest.config")
  local settings = getmetatable(config).__index
  local function own(key)
    return (settings(config, "run") or {})[key]
  end
  config.run = setmetatable({
    augment = function(tree, args)
      args = own("augment") and own("augment")(tree, args) or args
      -- Another version of either plugin must not break the run.
      local ok, err = pcall(before_neotest, tree, args)
      if not ok then
        require("agentfl.prompts").warn("These tests run without the tracer: " .. tostring(err))
      end
      return args
    end,
  }, {
    __index = function(_, key)
      return own(key)
    end,
  })
end

local hooks = {
  dap = function()
    require("dap").listeners.on_config.agentfl = on_config
  end,
  ["neotest.config"] = hook_neotest,
}

---Hooks the plugins that are there, once. It loads none that a plugin manager is holding back.
function M.hook()
  for module, hook in pairs(hooks) do
    local file = "lua/" .. module:gsub("%.", "/")
    local found = package.loaded[module]
      or vim.api.nvim_get_runtime_file(file .. ".lua", false)[1]
      or vim.api.nvim_get_runtime_file(file .. "/init.lua", false)[1]
    if found then
      hooks[module] = nil
      pcall(hook) -- A version with no such hook runs its tests untraced.
    end
  end
end

local group = vim.api.nvim_create_augroup("agentfl.runners", {})
vim.api.nvim_create_autocmd("User", { group = group, pattern = "LazyLoad", callback = M.hook })
vim.api.nvim_create_autocmd("SourcePost", {
  group = group,
  pattern = { "*/plugin/dap.lua", "*/plugin/neotest.lua" },
  callback = M.hook,
})

return M
