--- :checkhealth citelsp
local M = {}

local PATIENCE_MS = 120000

--- The report has its own buffer by now, so the manuscript is the one used last.
local function latest_manuscript(filetypes)
  local buffers = vim.tbl_filter(function(buffer)
    return buffer.name ~= "" and vim.list_contains(filetypes, vim.bo[buffer.bufnr].filetype)
  end, vim.fn.getbufinfo({ bufloaded = 1 }))
  table.sort(buffers, function(a, b)
    return a.lastused > b.lastused
  end)
  return buffers[1] and vim.uv.fs_stat(buffers[1].name) and buffers[1].name or nil
end

local function check_running()
  local client = vim.lsp.get_clients({ name = "citelsp" })[1]
  if not client then
    return vim.health.info("The server is not running. It starts when a manuscript is opened.")
  end
  local status = (client:request_sync("citelsp/status", nil, PATIENCE_MS) or {}).result
  if not status then
    vim.health.error("The server does not answer", "See " .. vim.lsp.log.get_filename())
  elseif status.state == "error" then
    vim.health.error("The server is running, but: " .. status.message)
  else
    vim.health.ok(("The server is running (%s, device %s)"):format(status.state, status.device))
  end
end

local function consult_doctor(program, manuscript)
  vim.health.start("citelsp doctor")
  local result = vim.system({ program, "doctor", manuscript }, { text = true }):wait(PATIENCE_MS)
  local report = vim.trim((result.stdout or "") .. (result.stderr or ""))
  if result.code == 0 then
    vim.health.info(report)
  else
    vim.health.error(("It ended with status %d:\n%s"):format(result.code, report))
  end
end

function M.check()
  vim.health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("citelsp needs Neovim 0.11 or newer")
  end
  -- is_enabled came with 0.11.2.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("citelsp") then
    vim.health.warn("citelsp is not enabled", 'Add vim.lsp.enable("citelsp") to your init.lua')
  end
  local config = vim.lsp.config.citelsp
  local program = type(config.cmd) == "table" and config.cmd[1] or "citelsp"
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. " was not found", "Install the server, or name its path: :help citelsp-install")
  end
  vim.health.ok("The server is " .. vim.fn.exepath(program))
  check_running()
  consult_doctor(program, latest_manuscript(config.filetypes))
end

return M
