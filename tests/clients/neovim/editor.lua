--- What a user does and sees in Neovim.
local M = {}

function M.eventually(what, holds)
  assert(vim.wait(240000, holds, 100), ("never happened: %s\n%s"):format(what, vim.inspect(M.findings())))
end

function M.same(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ("no %q in:\n%s"):format(part, text))
end

function M.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

--- The current buffer's diagnostics, as "line code".
function M.findings()
  local found = vim.tbl_map(function(diagnostic)
    return ("%d %s"):format(diagnostic.lnum + 1, diagnostic.code)
  end, vim.diagnostic.get(0))
  table.sort(found)
  return found
end

function M.sees(expected)
  M.eventually(vim.inspect(expected), function()
    return vim.deep_equal(M.findings(), expected)
  end)
end

function M.status(expected)
  M.eventually(expected, function()
    return require("citelsp").status() == "citelsp: " .. expected
  end)
end

--- Answers the next menu with the item that has this in its label, and returns all the labels.
function M.choose(wanted, open_menu)
  local labels
  vim.ui.select = function(items, options, on_choice)
    labels = vim.tbl_map(options.format_item or tostring, items)
    for index, label in ipairs(labels) do
      if label:find(wanted, 1, true) then
        return on_choice(items[index], index)
      end
    end
  end
  open_menu()
  M.eventually("a menu", function()
    return labels ~= nil
  end)
  M.contains(table.concat(labels, "\n"), wanted)
  return labels
end

function M.act_on_line(line, wanted)
  local finding = vim.iter(vim.diagnostic.get(0, { lnum = line - 1 })):find(function(diagnostic)
    return diagnostic.source == "citelsp"
  end)
  vim.api.nvim_win_set_cursor(0, { line, finding.col })
  return M.choose(wanted, vim.lsp.buf.code_action)
end

function M.health(name)
  vim.cmd.checkhealth(name)
  M.eventually("the health report", function()
    return vim.bo.filetype == "checkhealth"
  end)
  return M.text()
end

--- Stands in for texlab where that is not installed: UTF-16 only, with a diagnostic and an action of its own.
function M.latex_server(dispatchers)
  local answers = {
    initialize = { capabilities = { textDocumentSync = 1, codeActionProvider = true } },
    ["textDocument/codeAction"] = { { title = "Build the document", command = "build" } },
  }
  local closing = false
  return {
    request = function(method, _, callback)
      vim.schedule(function()
        callback(nil, answers[method])
      end)
      return true, 1
    end,
    notify = function(method, params)
      if method == "textDocument/didOpen" then
        local range = { start = { line = 0, character = 0 }, ["end"] = { line = 0, character = 1 } }
        local diagnostics = { { range = range, message = "From the other server", source = "latex", code = "other" } }
        dispatchers.notification("textDocument/publishDiagnostics", {
          uri = params.textDocument.uri,
          diagnostics = diagnostics,
        })
      elseif method == "exit" then
        dispatchers.on_exit(0, 0)
      end
      return true
    end,
    is_closing = function()
      return closing
    end,
    terminate = function()
      closing = true
    end,
  }
end

return M
