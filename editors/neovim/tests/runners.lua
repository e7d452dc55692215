-- Tests of examples/shop are started as nvim-jdtls and neotest-java start them. Those plugins are in no
-- package registry, so their hooks are called here as they call them. The JVMs and runners are real.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")

local FILE = "src/main/java/shop/Pricing.java"
local root = vim.uv.cwd()

local function java(command)
  local done = vim.system(command):wait()
  check.equal("what the JVM printed as errors", done.stderr, "")
  return done
end

local function in_coroutine(body)
  local done = false
  coroutine.wrap(function()
    body()
    done = true
  end)()
  check.eventually("the hook returns", function()
    return done
  end, true)
end

local function failed_tests(want)
  check.eventually("the traced failures", function()
    local warning = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
    local status = require("agentfl").status()
    return {
      warning and warning.message:match("CartTest%.%w+") or false,
      status:match("not traced") or status:match("…"),
    }
  end, { want })
end

local questions = 0
vim.ui.select = function(choices, _, choose)
  questions = questions + 1
  choose(choices[1])
end

package.loaded.dap = { listeners = { on_config = {} } }
vim.lsp.enable("agentfl")
vim.cmd.edit(FILE)
check.eventually("nvim-dap has our listener", function()
  return type(package.loaded.dap.listeners.on_config.agentfl)
end, "function")

local function dap_config(config)
  in_coroutine(function()
    config = package.loaded.dap.listeners.on_config.agentfl(config)
  end)
  return config
end

local application = { type = "java", request = "launch", mainClass = "shop.Main", vmArgs = "-ea", cwd = root }
check.equal("an application's launch", dap_config(application), application)
local launch = vim.tbl_extend(
  "force",
  application,
  { mainClass = "org.eclipse.jdt.internal.junit.runner.RemoteTestRunner" }
)
local elsewhere = vim.tbl_extend("force", launch, { cwd = vim.fs.dirname(root) })
check.equal("a launch in another project", dap_config(elsewhere), elsewhere)
check.equal("questions so far", questions, 0)

local traced = dap_config(launch)
check.equal("the launch that nvim-dap keeps for next time", launch.vmArgs, "-ea")
check.equal("a restart", dap_config(traced), traced)
local results = assert(vim.uv.new_tcp())
results:bind("127.0.0.1", 0)
results:listen(1, function() end)
java({
  "sh",
  "-c",
  ([[java %s -cp "$RUNNER_CLASS_PATH" %s -version 3 -host 127.0.0.1 -port %d -test shop.CartTest:appliesCoupon \
    -testLoaderClass org.eclipse.jdt.internal.junit5.runner.JUnit5TestLoader]]):format(
    traced.vmArgs,
    traced.mainClass,
    results:getsockname().port
  ),
})
results:close()
failed_tests("CartTest.appliesCoupon")

-- neotest is loaded late, and set up after that.
local adapter = { name = "neotest-java", config = { jvm_args = { "-Dmine" } } }
local settings = {}
package.loaded["neotest.config"] = setmetatable({}, {
  __index = function(_, key)
    return settings[key]
  end,
})
package.loaded.nio = {
  wrap = function(async)
    return function(path)
      local thread = coroutine.running()
      async(path, function(...)
        assert(coroutine.resume(thread, ...))
      end)
      return coroutine.yield()
    end
  end,
}
vim.api.nvim_exec_autocmds("User", { pattern = "LazyLoad" })
settings = {
  projects = { [root] = { adapters = { { name = "neotest-go" }, adapter }, default_strategy = "integrated" } },
  run = {
    enabled = true,
    augment = function(_, args)
      return vim.tbl_extend("force", args, { mine = true })
    end,
  },
}
check.equal("neotest's other settings", package.loaded["neotest.config"].run.enabled, true)

local function neotest_options(args)
  local tree = {}
  function tree.root()
    return tree
  end
  function tree.data()
    return { path = root }
  end
  in_coroutine(function()
    args = package.loaded["neotest.config"].run.augment(tree, args)
  end)
  check.equal("the user's own augment ran", args.mine, true)
  check.equal(
    "the number of options",
    { adapter.config.jvm_args[1], #adapter.config.jvm_args },
    { "-Dmine", 2 }
  )
  return adapter.config.jvm_args
end

local console = {
  "-jar",
  vim.env.RUNNER_CONSOLE,
  "execute",
  "--classpath=bin/main:bin/test",
  "-m",
  "shop.CartTest#appliesCoupon",
}
local function compile(old, new)
  local text = table.concat(vim.fn.readfile(FILE), "\n"):gsub(vim.pesc(old), new)
  vim.fn.writefile(vim.split(text, "\n"), FILE)
  vim.cmd.edit({ bang = true })
  java({ "javac", "-g", "-cp", "bin/main", "-d", "bin/main", FILE })
end
local RIGHT, WRONG = "amount * coupon.percent() / 100", "amount * (coupon.percent() / 100)"

compile(WRONG, RIGHT)
local line = vim.iter({ "java", neotest_options({}), console }):flatten():join(" ")
check.equal("the exit code of a plain run", java({ "sh", "-c", line }).code, 0)
failed_tests(false)

compile(RIGHT, WRONG)
local debugger = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"
java(vim.iter({ "java", debugger, neotest_options({ strategy = "dap" }), console }):flatten():totable())
failed_tests("CartTest.appliesCoupon")
check.equal("questions", questions, 1)
check.equal("Maven's output", vim.uv.fs_stat("target"), nil)
