-- Plugin managers do not source plugin/ in a subfolder that is added late, but Neovim always reads this file.
require("citelsp.command").define()

local client = require("citelsp.client")
local literature = require("citelsp.literature")

---@type vim.lsp.Config
return {
  cmd = { "citelsp", "serve" },
  filetypes = { "tex", "plaintex", "markdown", "quarto", "rmd", "typst" },
  root_markers = { "citelsp.toml", "_quarto.yml", "myst.yml", ".git" },
  -- The server finds each file's project itself, so one process, with one model in memory, serves them all.
  reuse_client = function(running, config)
    return running.name == config.name and not running:is_stopped()
  end,
  capabilities = {
    experimental = { citelsp = { placeCursor = true, searchLiterature = true, summary = true } },
    -- What every server can speak: Neovim warns when two on one buffer count columns differently.
    general = { positionEncodings = { "utf-16" } },
  },
  before_init = function(params)
    -- The findings of closed files are pushed. Pulling those of open ones would make a second list of the same.
    params.capabilities.textDocument.diagnostic = nil
  end,
  on_init = client.share_companions,
  commands = {
    ["citelsp.placeCursor"] = client.place_cursor,
    ["citelsp.dismiss"] = require("citelsp.command").dismiss,
    ["citelsp.addAndCite"] = literature.on_action,
    ["citelsp.searchLiterature"] = literature.on_action,
  },
  handlers = { ["citelsp/status"] = client.remember_status, ["citelsp/summary"] = client.remember_summary },
}
