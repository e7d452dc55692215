-- A Java test that fails in Kotlin, and a Kotlin test that fails in Java.

local check = dofile(vim.fs.dirname(arg[0]) .. "/check.lua")

local function is_marked(language, file, name_line, faulty_line)
  local report = vim.fn.readfile(vim.env.FAILURES .. "/" .. language .. ".xml")
  vim.fn.mkdir("target/surefire-reports", "p")
  vim.fn.writefile(report, "target/surefire-reports/TEST-post.Tests.xml")
  vim.cmd.edit(file)
  check.eventually("the suspect in " .. language, function()
    return {
      #vim.diagnostic.get(0, { lnum = name_line - 1 }),
      (check.lenses()[name_line] or ""):find("^#%d suspect"),
      ((check.highlights()[faulty_line] or ""):find("^AgentFL")),
    }
  end, { 1, 1, 1 })
end

vim.lsp.config("agentfl", { settings = { agentfl = { rerun = "never" } } })
vim.lsp.enable("agentfl")

-- The first file starts the server.
is_marked("kotlin", "src/main/kotlin/post/Text.kt", 10, 15)
is_marked("java", "src/main/java/post/Customs.java", 8, 12)
check.equal("errors", vim.v.errmsg, "")
