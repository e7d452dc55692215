-- Two faults that share a suspect, ranked by the real server from a report alone.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")
local agentfl = require("agentfl")

local function failure(name, exception, frame)
  local stack = ("java.lang.%s\n\tat shop.%s"):format(exception, frame)
  return ('<testcase classname="shop.CartTest" name="%s"><error>%s</error></testcase>'):format(name, stack)
end
vim.fn.mkdir("target/surefire-reports", "p")
local report = failure("removesItems", "Error", "Cart.remove(Cart.java:16)")
  .. failure("sumsItems", "Exception", "Item.cost(Item.java:12)")
vim.fn.writefile(
  vim.split("<testsuite>" .. report .. "</testsuite>", "\n"),
  "target/surefire-reports/TEST-a.xml"
)

---Returns the marks in a file, or in one line of it, as "LINE TEST".
local function marks_in(file, line)
  return function()
    local found = {}
    for _, mark in ipairs(vim.diagnostic.get(vim.fn.bufnr(file), { lnum = line and line - 1 })) do
      table.insert(found, ("%d %s"):format(mark.lnum + 1, mark.message:match("CartTest%.(%a+)")))
    end
    table.sort(found)
    return found
  end
end

local marks_of_total = marks_in("Cart.java", 30)

local function start()
  vim.lsp.enable("agentfl")
  vim.cmd.edit("src/main/java/shop/Cart.java")
end

vim.lsp.config("agentfl", { settings = { agentfl = { rerun = "never", top = 4 } } })
vim.cmd.badd("src/main/java/shop/Item.java")
start()
check.eventually("the shared suspect", marks_of_total, { "30 removesItems", "30 sumsItems" })
check.eventually("status", function()
  return agentfl.status():match("not traced")
end, "not traced")

-- Closed files change on disk, and go.
local item_file = "src/main/java/shop/Item.java"
check.eventually("the closed file", marks_in("Item.java"), { "11 sumsItems" })
local lines = vim.fn.readfile(item_file)
vim.fn.writefile(vim.list_extend({ "", "" }, lines), item_file)
check.eventually("the closed file, changed", marks_in("Item.java"), { "13 sumsItems" })
vim.fn.delete(item_file)
check.eventually("the closed file, deleted", marks_in("Item.java"), {})
vim.fn.writefile(lines, item_file)
check.eventually("the closed file, restored", marks_in("Item.java"), { "11 sumsItems" })

-- A dismissal is for the fault that the user came by, and outlasts the server.
vim.cmd("AgentFL list")
local leader
for index, item in ipairs(vim.fn.getqflist()) do
  leader = item.text:match("^#1 ([%a.]+)") or leader
  if item.text:find("Cart.total", 1, true) == 4 and leader ~= "Cart.remove" then
    vim.cmd(index .. "cc")
  end
end
vim.cmd("cclose | AgentFL dismiss")
check.eventually("after dismissing", marks_of_total, { "30 removesItems" })
vim.lsp.enable("agentfl", false)
check.eventually("status with no server", agentfl.status, "")
-- Neovim's own plugin for Java leaves a silenced error when a file is read again.
check.equal("errors", vim.v.errmsg, "")
start()
check.eventually("after a restart", marks_of_total, { "30 removesItems" })
