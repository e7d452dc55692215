-- A user's way from a failing `mvn test` to the fix, in a copy of examples/shop.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")
local agentfl = require("agentfl")

local NAME_LINE, FAULT_LINE, BROKEN_LINE = 12, 15, 25
local BUGGY, FIXED = "amount * (coupon.percent() / 100)", "amount * coupon.percent() / 100"
local HEADING = "#1 suspect for CartTest.appliesCoupon"

local function maven_test()
  local exit
  vim.system({ "mvn", "--quiet", "test" }, {}, function(result)
    exit = result
  end)
  check.eventually("Maven has ended", function()
    return exit ~= nil
  end, true)
  return exit.code
end

local function replace(old, new)
  local line = vim.fn.getline(FAULT_LINE)
  check.contains("the faulty line", line, old)
  vim.fn.setline(FAULT_LINE, (line:gsub(vim.pesc(old), new)))
end

local function lens_on(line)
  return function()
    return check.lenses()[line]
  end
end

local function marks()
  return { vim.diagnostic.get(), check.lenses(), check.highlights(), agentfl.status() }
end

local function shown_text(is_it)
  local window
  check.eventually("a window has opened", function()
    window = vim.iter(vim.api.nvim_list_wins()):find(is_it)
    return window ~= nil
  end, true)
  local text = check.text(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

local function explanation()
  return shown_text(function(window)
    return vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window)) == "agentfl://explanation"
  end)
end

local questions = 0
vim.ui.select = function(choices, options, choose)
  questions = questions + (options.kind == "lsp_message" and 1 or 0)
  choose(vim.iter(choices):find(function(choice)
    return choice.title == "Allow" or vim.tbl_get(choice, "lens", "command", "command") == "agentfl.explain"
  end))
end

-- Whether an edit is known here depends on how soon it follows the green run. proof.lua tests proofs.
vim.lsp.config("agentfl", { settings = { agentfl = { prove = false } } })
vim.lsp.enable("agentfl")
vim.cmd.edit("src/main/java/shop/Pricing.java")
check.eventually("clients", function()
  return #vim.lsp.get_clients({ bufnr = 0, name = "agentfl" })
end, 1)

-- The failing run marks the method.
check.equal("Maven's status with the bug", maven_test(), 1)
check.eventually("the last notice", function()
  return check.notices[#check.notices]
end, "AgentFL: 1 of 18 tests failed. #1 is Pricing.discounted")
check.eventually("status", agentfl.status, "AgentFL #1 Pricing.discounted")
check.eventually("the lens", lens_on(NAME_LINE), HEADING)
check.equal("the faulty line", check.highlights()[FAULT_LINE], "AgentFLFirstLine")
local warning = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
check.contains("the warning", warning.message, HEADING)
check.equal("its word", vim.fn.getline(warning.lnum + 1):sub(warning.col + 1, warning.end_col), "discounted")

vim.api.nvim_win_set_cursor(0, { NAME_LINE, warning.col })
vim.lsp.buf.hover()
local hover = shown_text(function(window)
  return vim.api.nvim_win_get_config(window).relative ~= ""
end)
check.contains(
  "the hover",
  hover,
  "#1",
  "`scripted` says buggy",
  "Scripted reason",
  "CartTest.appliesCoupon",
  "traces"
)
vim.lsp.codelens.run()
check.contains("the explanation", explanation(), "Pricing.discounted(int, Coupon)", BUGGY)

-- The list leads to the assertion, and its lens back to the suspect.
vim.cmd("AgentFL list")
local items = vim.fn.getqflist()
check.contains("the first item", items[1].text, "#1 Pricing.discounted(int, Coupon)")
check.contains("the last item", items[#items].text, "appliesCoupon: expected: <840> but was: <1050>")
vim.cmd("clast | cclose")
check.eventually(
  "the assertion's lens",
  lens_on(vim.fn.line(".")),
  "#1 suspect: Pricing.discounted(int, Coupon)"
)
vim.lsp.codelens.run()
check.eventually("the cursor", check.cursor, "Pricing.java:" .. NAME_LINE)
vim.cmd("AgentFL next")
check.equal("next", check.cursor(), items[2].module .. ":" .. items[2].lnum)
vim.cmd("AgentFL dismiss")
check.eventually("the list after dismissing", function()
  return vim.fn.getqflist()[2].text
end, (items[3].text:gsub("#3", "#2")))

vim.cmd("checkhealth agentfl")
check.contains("the health report", check.text(0), "The server is", "State: done", "JDK")
vim.cmd("bwipeout | edit src/main/java/shop/Pricing.java")

-- Marks follow edits, and go with a green run.
vim.fn.append(0, "// 🚚")
check.eventually("the lens, a line down", lens_on(NAME_LINE + 1), HEADING)
vim.cmd("1delete")
replace(BUGGY, FIXED)
check.eventually(
  "the lens after the fix",
  lens_on(NAME_LINE),
  (HEADING:gsub(" for", " (edited since the run) for"))
)
vim.cmd("silent write")
check.equal("Maven's status with the fix", maven_test(), 0)
check.eventually("marks", marks, { {}, {}, {}, "" })
check.equal("the list", vim.fn.getqflist(), {})

local function break_build(status)
  vim.fn.setline(BROKEN_LINE, "        return 495")
  vim.cmd("silent write | AgentFL test")
  check.eventually("status", agentfl.status, status)
  check.eventually("the last notice", function()
    return check.notices[#check.notices]:match("The build failed.*Pricing.java:(%d+)")
  end, tostring(BROKEN_LINE))
  local errors = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
  check.equal("the error's line", errors[1].lnum + 1, BROKEN_LINE)
  vim.cmd("AgentFL list | cclose")
  check.contains("the list", check.list(), "The build failed.\nError: ")
  check.equal("the error's item", vim.fn.getqflist()[2].lnum, BROKEN_LINE)
end

break_build("AgentFL build failed")
vim.fn.setline(BROKEN_LINE, "        return 495;")

-- The editor can run the tests too, here for a user who has turned on all lenses.
if vim.lsp.codelens.enable then
  vim.lsp.codelens.enable(true)
end
replace(FIXED, BUGGY)
vim.cmd("silent write | AgentFL test")
check.eventually("status", agentfl.status, "AgentFL #1 Pricing.discounted")
check.eventually("the lens", lens_on(NAME_LINE), HEADING)
vim.cmd("AgentFL explain")
check.contains("the explanation", explanation(), "appliesCoupon")

-- A broken build keeps the marks, and labels them.
break_build("AgentFL build failed · #1 Pricing.discounted (from before)")
check.contains("the list", check.list(), "from before the build broke.\n#1 Pricing.discounted")
check.eventually("the lens", lens_on(NAME_LINE), (HEADING:gsub(" for", " (from before the build broke) for")))
vim.cmd("AgentFL clear")
check.eventually("marks", marks, { {}, {}, {}, "" })

check.equal("questions", questions, 1)
check.equal("errors", vim.v.errmsg, "")
