-- What the plugin does on its own, fed with results by hand in an empty folder.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")
local config = vim.lsp.config.agentfl
local cwd = vim.fn.getcwd()

local function touch(path)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile({ "1", "2", "3", "4", "5", "6" }, path)
end

for name, case in pairs({
  modules = { "", ".git/HEAD", "pom.xml", "a/pom.xml", "a/b/pom.xml" },
  gradle = { "/a", ".git/HEAD", "settings.gradle", "a/settings.gradle.kts", "a/b/build.gradle.kts" },
  inner_repository = { "/a", "pom.xml", "a/.git/HEAD", "a/pom.xml" },
  build_in_a_subfolder = { "/a/b", ".git/HEAD", "a/b/pom.xml" },
  no_build = { "", ".git/HEAD" },
}) do
  for _, path in ipairs(vim.list_slice(case, 2)) do
    touch(vim.fs.joinpath(name, path))
  end
  local root = vim.fs.joinpath(cwd, name)
  check.equal(name, require("agentfl.root").find(root .. "/a/b/src/A.java"), root .. case[1])
end
check.equal("a decompiled class", require("agentfl.root").find("jdt://contents/A.class"), nil)

check.equal("completion", vim.fn.getcompletion("AgentFL c", "cmdline"), { "cancel", "clear" })
vim.cmd("AgentFL fly | AgentFL next")
check.contains(
  "notices",
  table.concat(check.notices),
  "fly is not one of all, apply, ask",
  "Open a Java or Kotlin file"
)

-- Text that is not ours stays text.
local markup = "%{1+1}\27[31m\n|x"
local function suspect(rank, line)
  return {
    rank = rank,
    label = "A.m" .. markup,
    path = "A %#.java",
    line = line,
    column = 1,
    endLine = line + 1,
    facts = { markup },
  }
end
local test = { label = "ATest." .. markup, name = markup, message = markup }
local faults = {
  { failedTests = { test }, suspects = { suspect(1, 3), suspect(2, 1) } },
  { failedTests = { test }, suspects = { suspect(1, 3), suspect(2, 5) } },
}
local function receive(state, result)
  local params = { folder = vim.uri_from_fname(cwd), state = state, message = markup, result = result }
  config.handlers["agentfl/result"](nil, params, { client_id = 99 })
  return require("agentfl.results").current()
end
touch("./A %#.java")
local folder = receive("done", { faults = faults })
check.equal("status", require("agentfl").status(), "AgentFL #1 A.m{1+1}^[[31m |x")
check.contains("the notice", check.notices[#check.notices], "%{1+1}^[[31m |x")
require("agentfl.quickfix").open(folder)
check.equal("a failed test", vim.fn.getqflist()[3].text, "Failed: ATest.%{1+1}^[[31m |x: %{1+1}^[[31m |x")

-- Jumps go by rank through all faults, also past a method that is in two of them.
local visited = {}
for _, step in ipairs({ 1, 1, 1, 1, 1, -1, -1 }) do
  require("agentfl.navigate").jump(folder, step)
  table.insert(visited, vim.fn.line("."))
end
check.equal("lines", visited, { 3, 1, 3, 5, 3, 5, 3 })
check.equal("file", vim.fn.expand("%:t"), "A %#.java")

-- A guess says so, and what is not listed is counted.
local guessed = { failedTests = { test }, moreFailedTests = 7, guess = true, suspects = { suspect(1, 3) } }
guessed.suspects[1].label = "A.m()"
receive("reviewing", { faults = { guessed }, moreFaults = 290 })
check.equal(
  "status",
  require("agentfl").status(),
  "AgentFL #1 A.m (a guess) · 290 more faults · reviewing…"
)
local listed = vim.fn.getqflist()
check.contains("the guess", listed[1].text, "#1 A.m() (a guess)")
check.equal("the tests", listed[3].text, "Failed: 7 more")
check.equal("the faults", listed[4].text, "Not shown: 290 more faults. :AgentFL all shows them.")

-- A status keeps the result.
config.handlers["agentfl/status"](nil, { folder = folder.uri, state = "done", message = "Over" })
check.equal(
  "the notice",
  check.notices[#check.notices],
  "AgentFL: Over. #1 is A.m (a guess). :AgentFL all shows 290 more faults"
)

-- A crash, a weak ranking and a model that hangs are named.
guessed.untraced, test.crashed = true, true
receive("ranking", vim.NIL)
receive("done", { status = "crashed", headline = "It ended", faults = { guessed } })
check.equal("status", require("agentfl").status(), "AgentFL a test crashed · #1 A.m (a guess) · not traced")
check.contains("the notice", check.notices[#check.notices], ":AgentFL trace")
check.contains("the list", check.list(), "It ended.\nNot traced", "\nCrashed: ATest")
config.handlers["agentfl/status"](
  nil,
  { folder = folder.uri, state = "reviewing", message = "Waiting for it" }
)
check.contains("status", require("agentfl").status(), "Waiting for it")

-- A newer list of the user's is left alone.
vim.fn.setqflist({}, " ", { items = { { text = "grep" } } })
receive("tracing", vim.NIL)
check.equal("the user's list", vim.fn.getqflist()[1].text, "grep")
check.equal("status", require("agentfl").status(), "AgentFL tracing…")
config.on_exit(1, 0, 99)
check.eventually("status when the server has gone", require("agentfl").status, "")

vim.cmd.colorscheme("morning")
assert(vim.api.nvim_get_hl(0, { name = "AgentFLFirstLine" }).bg, "the colour scheme wiped the highlight")

-- The question waits while keys mean something else.
local asked_in, retry
vim.defer_fn = function(callback)
  retry = callback
end
vim.ui.select = function()
  asked_in = vim.fn.mode()
end
vim.cmd("normal! v")
local question = { message = "?", actions = { { title = "Allow" } } }
coroutine.wrap(config.handlers["window/showMessageRequest"])(nil, question, { client_id = 99 })
retry()
check.equal("asked in Visual mode", asked_in, nil)
vim.cmd("normal! v")
retry()
check.equal("asked in", asked_in, "n")

asked_in = nil
coroutine.wrap(config.handlers["window/showMessageRequest"])(nil, question, { client_id = 99 })
config.handlers["agentfl/withdrawQuestion"](nil, question)
retry()
check.equal("asked after it was withdrawn", asked_in, nil)
