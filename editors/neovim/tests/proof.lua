-- An edit breaks a copy of examples/shop. It is proved, with its values, and its fix is accepted.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")

local FILE, NAME_LINE, FAULT_LINE = "src/main/java/shop/Pricing.java", 12, 15
local RIGHT, WRONG = "amount * coupon.percent() / 100", "amount * (coupon.percent() / 100)"

local function rewrite(old, new)
  local text = table.concat(vim.fn.readfile(FILE), "\n"):gsub(vim.pesc(old), new)
  vim.fn.writefile(vim.split(text, "\n"), FILE)
end

---Takes the code action at the cursor whose title has these words.
local function act(words)
  local taken = false
  check.eventually("a code action says " .. words, function()
    local answered = taken
    vim.ui.select = function(choices, _, choose)
      local choice = vim.iter(choices):find(function(item)
        return item.action.title:find(words, 1, true) ~= nil
      end)
      answered, taken = true, choice ~= nil
      choose(choice)
    end
    if not taken then
      vim.lsp.buf.code_action()
    end
    vim.wait(5000, function()
      return answered
    end, 20)
    return taken
  end, true)
end

rewrite(WRONG, RIGHT)
check.git("init")
check.git("add", ".")
check.git("commit", "-m", "Start")
rewrite(RIGHT, WRONG)
rewrite("return 495;", "return 490 + 5;")
check.equal("Maven's status", vim.system({ "mvn", "--quiet", "test" }):wait().code, 1)

vim.lsp.config("agentfl", { settings = { agentfl = { rerun = "always" } } })
vim.lsp.enable("agentfl")
vim.cmd.edit(FILE)
check.eventually("the first diagnostic", function()
  local warning = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
  return warning and warning.message
end, "#1 suspect (proved) for CartTest.appliesCoupon: Undoing this edit makes the failed test pass")
check.eventually("the values", function()
  return check.values()[FAULT_LINE]
end, "amount = 1050, coupon.percent = 20, discount = 0")

vim.fn.cursor(NAME_LINE, 24)
act("Find a fix")
act("Show the fix")
check.eventually("the patch is shown", function()
  return vim.fn.bufwinid("agentfl://fix") > 0
end, true)
check.contains("the patch", check.text(vim.fn.bufnr("agentfl://fix")), "+            discount = " .. RIGHT)
check.contains("the file before it is accepted", table.concat(vim.fn.readfile(FILE)), WRONG)

act("Apply the fix")
check.eventually("the marks after the fix", function()
  return { vim.diagnostic.get(), check.lenses(), check.highlights(), check.values() }
end, { {}, {}, {}, {} })
check.contains("the buffer", check.text(0), RIGHT, "490 + 5")
