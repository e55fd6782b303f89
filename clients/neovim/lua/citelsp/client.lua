--- What the plugin adds to Neovim's own LSP client.
local M = {}

--- The last status that each client's server has sent.
---@type table<integer, {state: string, device: string, message: string}>
M.statuses = {}

function M.remember_status(_, status, context)
  M.statuses[context.client_id] = status
  vim.cmd.redrawstatus()
end

function M.remember_summary(_, summary)
  local buffer = vim.uri_to_bufnr(summary.uri)
  vim.b[buffer].citelsp_summary = summary
  vim.cmd.redrawstatus()
end

---@return vim.lsp.Client?
function M.attached()
  return vim.lsp.get_clients({ name = "citelsp", bufnr = 0 })[1]
end

--- Runs one of the server's commands, shows a failure, and gives the request's id.
---@param client vim.lsp.Client
function M.execute(client, command, argument, on_result)
  local params = { command = command, arguments = { argument } }
  local _, id = client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      vim.notify("citelsp: " .. failure.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end)
  return id
end

function M.is_finding(diagnostic)
  return diagnostic.source == "citelsp" and diagnostic.code ~= "not-checked"
end

function M.place_cursor(command, context)
  local place = command.arguments[1]
  local encoding = assert(vim.lsp.get_client_by_id(context.client_id)).offset_encoding
  local window = vim.api.nvim_get_current_buf() == context.bufnr and 0 or vim.fn.win_findbuf(context.bufnr)[1]
  if not window then
    return
  end
  local row = place.position.line
  local line = vim.api.nvim_buf_get_lines(context.bufnr, row, row + 1, true)[1]
  vim.api.nvim_win_set_cursor(window, { row + 1, vim.str_byteindex(line, encoding, place.position.character, false) })
  if window == 0 then
    vim.cmd.startinsert()
  end
end

local function is_bibliography(name)
  local is_data = name:match("%.json$") or name:match("%.ya?ml$")
  return vim.endswith(name, ".bib")
    or (is_data and vim.regex([[\vref|bib|cit|lit|librar|source|works]]):match_str(name))
end

--- Shows the server the buffers of bibliographies and settings too, so that an unsaved entry counts.
--- They are not among the file types, as opening one should not start a server.
---@param client vim.lsp.Client
function M.share_companions(client)
  local function share(buffer)
    local path = vim.api.nvim_buf_get_name(buffer)
    if is_bibliography(vim.fs.basename(path):lower()) or vim.fs.basename(path) == "citelsp.toml" then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end
  vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
    group = vim.api.nvim_create_augroup("citelsp.companions", {}),
    callback = function(event)
      if not client:is_stopped() then
        share(event.buf)
      end
    end,
  })
  -- After on_init, which comes before the client is ready for documents.
  vim.schedule(function()
    vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(share)
  end)
end

return M
