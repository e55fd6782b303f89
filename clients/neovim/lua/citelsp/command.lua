--- :Citelsp
local M = {}

local execute = require("citelsp.client").execute

local function restore(client)
  local uri = vim.uri_from_bufnr(0)
  execute(client, "citelsp.listDismissals", { uri = uri }, function(dismissals)
    if #dismissals == 0 then
      return vim.notify("citelsp: no sentence of this project has been dismissed")
    end
    local sentences = vim.tbl_map(function(dismissal)
      return dismissal.sentence
    end, dismissals)
    vim.ui.select(sentences, { prompt = "Check again" }, function(sentence)
      if sentence then
        execute(client, "citelsp.undoDismissal", { uri = uri, sentence = sentence })
      end
    end)
  end)
end

local function on_this_file(command)
  return function(client)
    execute(client, command, { uri = vim.uri_from_bufnr(0) })
  end
end

--- A dismissal is no edit, so `u` knows nothing of it.
function M.dismiss(command, context)
  execute(assert(vim.lsp.get_client_by_id(context.client_id)), command.command, command.arguments[1], function()
    vim.notify("citelsp: dismissed (:Citelsp undo takes it back)")
  end)
end

local actions = {
  check = function(client)
    require("citelsp.quickfix").check_project(client)
  end,
  cancel = function()
    require("citelsp.quickfix").cancel()
    require("citelsp.literature").cancel()
  end,
  search = function(client)
    require("citelsp.literature").search(client)
  end,
  off = on_this_file("citelsp.switchOffFile"),
  on = on_this_file("citelsp.switchOnFile"),
  undo = on_this_file("citelsp.undoDismissal"),
  restore = restore,
}

local function names(prefix)
  local matching = vim.tbl_filter(function(name)
    return vim.startswith(name, prefix)
  end, vim.tbl_keys(actions))
  table.sort(matching)
  return matching
end

local function run(call)
  local action = actions[call.fargs[1] and vim.trim(call.fargs[1]) or "check"]
  if not action then
    return vim.notify("citelsp: choose one of " .. table.concat(names(""), ", "), vim.log.levels.ERROR)
  end
  local client = require("citelsp.client").attached()
  if not client and action ~= actions.cancel then
    return vim.notify("citelsp is not running in this buffer; see :checkhealth citelsp", vim.log.levels.WARN)
  end
  action(client)
end

function M.define()
  vim.api.nvim_create_user_command("Citelsp", run, {
    nargs = "?",
    complete = names,
    desc = "Check the whole project for missing citations",
  })
end

return M
