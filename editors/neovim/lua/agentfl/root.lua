local M = {}

---@param dir string
---@param ... string
---@return boolean
local function holds(dir, ...)
  return vim.iter({ ... }):any(function(name)
    return vim.uv.fs_stat(vim.fs.joinpath(dir, name)) ~= nil
  end)
end

---Finds the top of the build that holds a file, since a fault may be in another module than its test.
---@param path string
---@return string?
function M.find(path)
  if path == "" or path:match("^%a[%w+.-]+:") then
    return nil -- No file, such as a class that jdtls has decompiled.
  end
  local outermost
  for dir in vim.fs.parents(path) do
    if dir == vim.uv.os_homedir() then
      break
    elseif holds(dir, "settings.gradle", "settings.gradle.kts") then
      return dir
    elseif holds(dir, "pom.xml", "build.gradle", "build.gradle.kts") then
      outermost = dir
    end
    if holds(dir, ".git", ".mvn") then
      return outermost or dir
    end
  end
  return outermost
end

return M
