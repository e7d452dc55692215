-- A mistake in a template and one in an annotation, each as the one uncommitted edit.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")

local TEMPLATE, OWNERS = "src/main/resources/templates/owner.html", "src/main/java/pages/Owners.java"

local git = check.git

local function make_mistake(name, file, right, wrong)
  git("checkout", ".")
  local text = table.concat(vim.fn.readfile(file), "\n"):gsub(vim.pesc(right), wrong)
  vim.fn.writefile(vim.split(text, "\n"), file)
  vim.fn.mkdir("target/surefire-reports", "p")
  local report = vim.fn.readfile("failures/" .. name .. ".xml")
  vim.fn.writefile(report, "target/surefire-reports/TEST-pages.OwnersTest.xml")
end

local function clients()
  return #vim.lsp.get_clients({ bufnr = 0, name = "agentfl", _uninitialized = true })
end

---Waits for the first suspect's diagnostic and lens on one line, and its highlight on another.
local function is_marked(what, name_line, edited_line)
  check.eventually(what, function()
    local warning = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })[1]
    return {
      warning and warning.lnum + 1,
      (check.lenses()[name_line] or ""):match("^#1 suspect"),
      check.highlights()[edited_line],
    }
  end, { name_line, "#1 suspect", "AgentFLFirstLine" })
end

local function hover(line, column)
  vim.fn.cursor(line, column)
  vim.lsp.buf.hover()
  check.eventually("a hover is open", function()
    return vim.api.nvim_win_is_valid(vim.b.lsp_floating_preview or -1)
  end, true)
  local text = check.text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
  return text
end

git("init")
git("add", ".")
git("commit", "-m", "Start")
vim.lsp.config("agentfl", { settings = { agentfl = { rerun = "never" } } })
vim.lsp.enable("agentfl")

make_mistake("template", TEMPLATE, "owner.lastName", "owner.surname")
vim.cmd.edit(TEMPLATE)
vim.wait(0)
check.equal("servers that a template starts", clients(), 0)
vim.cmd.edit("src/test/java/pages/OwnersTest.java")
vim.cmd.buffer(TEMPLATE)
is_marked("a template that was open", 4, 4)
check.contains(
  "the template's hover",
  hover(4, 8),
  "Root cause: `TemplateException: No property 'surname'",
  '- <p th:text="${owner.lastName}">Smith</p>\n+ <p th:text="${owner.surname}">Smith</p>'
)
vim.api.nvim_buf_set_lines(0, 0, 0, false, { "<!DOCTYPE html>" })
is_marked("the template after an edit", 5, 5)
vim.cmd.bwipeout({ bang = true })
vim.cmd.edit(TEMPLATE)
is_marked("a template that is opened later", 4, 4)

vim.cmd("AgentFL list")
check.contains(
  "the list",
  check.text(0),
  "| Root cause: TemplateException",
  "#1 owner.html: <p",
  "+ <p th:text"
)
vim.cmd.cclose()

make_mistake("annotation", OWNERS, '"/owners"', '"/owner"')
vim.cmd.edit(OWNERS)
is_marked("the annotation", 8, 7)
check.contains("the annotation's hover", hover(8, 18), '- @Get("/owners")\n+ @Get("/owner")')
vim.api.nvim_buf_set_lines(0, 7, 7, false, { "    @Deprecated" })
is_marked("the annotation after an edit", 9, 7)
check.equal("errors", vim.v.errmsg, "")
