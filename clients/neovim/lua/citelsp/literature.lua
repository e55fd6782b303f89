--- Searching the literature. Only the words that the user confirms are sent.
local M = {}

local execute = require("citelsp.client").execute

--- For the id of each lookup's request, its client.
---@type table<integer, vim.lsp.Client>
local started = {}

local function look_up(client, command, argument, on_result)
  local id = execute(client, command, argument, on_result)
  if id then
    started[id] = client
  end
end

local function label(result)
  local known = type(result.key) == "string" and ("[in the bibliography as %s] "):format(result.key) or ""
  return ("%s%s — %s"):format(known, result.title, result.about)
end

local function ask(client, place, proposed)
  vim.ui.input({ prompt = "Search Crossref and arXiv for: ", default = proposed }, function(words)
    if not words or vim.trim(words) == "" then
      return
    end
    look_up(client, "citelsp.search", vim.tbl_extend("force", place, { words = words }), function(answer)
      if #answer.results == 0 then
        return answer.cancelled or vim.notify("citelsp: nothing was found for " .. words)
      end
      vim.ui.select(answer.results, { prompt = "Cite", format_item = label }, function(result)
        if result then
          execute(client, "citelsp.citeResult", { uri = place.uri, id = result.id })
        end
      end)
    end)
  end)
end

--- At the finding's place; without one, at the cursor.
---@param client vim.lsp.Client
function M.search(client, place)
  local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
  place = place or { uri = cursor.textDocument.uri, position = cursor.position }
  execute(client, "citelsp.searchWords", place, function(answer)
    ask(client, place, answer.words)
  end)
end

--- The commands of the server's code actions.
function M.on_action(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  if command.command == "citelsp.addAndCite" then
    look_up(client, command.command, command.arguments[1])
  else
    M.search(client, command.arguments[1])
  end
end

function M.cancel()
  for id, client in pairs(started) do
    if client.requests[id] then
      client:cancel_request(id)
    end
  end
  started = {}
end

return M
