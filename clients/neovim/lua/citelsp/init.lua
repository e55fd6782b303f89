local M = {}

--- A few words for the status line; empty where citelsp is not at work.
---@return string
function M.status()
  local clients = require("citelsp.client")
  local client = clients.attached()
  if not client then
    return ""
  end
  local state = (clients.statuses[client.id] or {}).state
  if state and state ~= "idle" then
    return "citelsp: " .. state
  end
  return "citelsp: " .. #vim.tbl_filter(clients.is_finding, vim.diagnostic.get(0))
end

return M
