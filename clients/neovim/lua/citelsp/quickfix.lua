--- The whole project's findings in the quickfix list.
local M = {}

local running ---@type {client: vim.lsp.Client, request: integer}?

--- File by file, to keep the server's order, which is the order of reading.
local function items_of(files, encoding)
  local items = {}
  for _, file in ipairs(files) do
    local findings = vim.tbl_map(function(diagnostic)
      return { uri = file.uri, range = diagnostic.range, message = diagnostic.message }
    end, file.diagnostics)
    -- This reads each line, from its buffer or the disk, to turn the protocol's columns into bytes.
    for _, item in ipairs(vim.lsp.util.locations_to_items(findings, encoding)) do
      -- A note, so that a whole thesis is not a list of errors.
      items[#items + 1] = vim.tbl_extend("force", item, { text = item.user_data.message, type = "N" })
    end
  end
  return items
end

function M.cancel()
  if running then
    running.client:cancel_request(running.request)
    running = nil
  end
end

---@param client vim.lsp.Client
function M.check_project(client)
  M.cancel()
  vim.notify("citelsp: checking the project (:Citelsp cancel stops it)")
  local this = { client = client }
  local params = { command = "citelsp.checkProject", arguments = { { uri = vim.uri_from_bufnr(0) } } }
  local _, request = client:request("workspace/executeCommand", params, function(failure, result)
    if running ~= this then
      return
    end
    running = nil
    if failure then
      return vim.notify("citelsp: " .. failure.message, vim.log.levels.ERROR)
    end
    local items = items_of(result.files, client.offset_encoding)
    vim.fn.setqflist({}, " ", { title = "citelsp", items = items })
    -- The check may end long after it was asked for, so the list opens without taking the cursor.
    local window = vim.api.nvim_get_current_win()
    if vim.fn.getcmdwintype() == "" then
      vim.cmd("botright cwindow")
      pcall(vim.api.nvim_set_current_win, window)
    end
    vim.notify("citelsp: " .. result.summary)
  end)
  this.request = request
  running = request and this
end

return M
