local M = {}

--- A few words for the status line; empty where citelsp is not at work.
---@return string
function M.status()
  local clients = require("citelsp.client")
  local client = clients.attached()
  if not client or not vim.list_contains(client.config.filetypes, vim.bo.filetype) then
    return ""
  end
  local state = (clients.statuses[client.id] or {}).state
  if state and state ~= "idle" then
    return "citelsp: " .. state
  end
  local count = #vim.tbl_filter(clients.is_finding, vim.diagnostic.get(0))
  local summary = vim.b.citelsp_summary or { text = "checking" }
  -- A bare 0 is only for a file that was checked, with nothing hidden.
  return "citelsp: " .. ((count > 0 or summary.state == "clean") and count or summary.text)
end

return M
