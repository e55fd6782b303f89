-- nvim -l scenarios.lua NAME, in a copy of ../paper
local editor = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "editor.lua"))
local scenarios = {}

local notices = {}
vim.notify = function(message, level)
  notices[#notices + 1] = { message = message, level = level or vim.log.levels.INFO }
end

local function no_warnings()
  editor.same(
    vim.tbl_filter(function(notice)
      return notice.level >= vim.log.levels.WARN
    end, notices),
    {}
  )
end

function scenarios.fix_and_dismiss()
  vim.cmd.edit("main.tex")
  editor.sees({ "7 citation-needed", "9 citation-needed" })

  editor.act_on_line(7, "Insert an empty citation")
  editor.sees({ "7 citation-unfinished", "9 citation-needed" })
  local line, column = vim.api.nvim_get_current_line(), vim.api.nvim_win_get_cursor(0)[2]
  editor.same({ line:sub(column - 7, column), line:sub(column + 1, column + 1) }, { "~\\citep{", "}" })

  editor.act_on_line(7, "Cite Quist 2015")
  editor.sees({ "9 citation-needed" })
  editor.contains(vim.fn.getline(7), "~\\citep{quist2015}")

  editor.act_on_line(9, "does not need a citation")
  editor.status("1 finding in 1 other file")
  editor.contains(notices[#notices].message, ":Citelsp undo")
  vim.cmd("Citelsp undo")
  editor.sees({ "9 citation-needed" })
  editor.act_on_line(9, "does not need a citation")
  editor.sees({})
  -- A finding that the next session must show, so that its silence on line 9 means something.
  vim.fn.append(9, { "", "Many studies report that rock glaciers are speeding up." })
  vim.cmd.write()
  no_warnings()
end

function scenarios.still_dismissed()
  vim.cmd.edit("main.tex")
  editor.sees({ "11 citation-needed" })
  editor.status("1")

  editor.choose("Several authors", function()
    vim.cmd("Citelsp restore")
  end)
  editor.sees({ "11 citation-needed", "9 citation-needed" })

  vim.cmd("Citelsp off")
  editor.status("switched off")
  editor.contains(editor.text(), "% citelsp")
  vim.cmd("Citelsp on")
  editor.status("2")
  no_warnings()
end

function scenarios.whole_project()
  vim.cmd.edit("main.tex")
  editor.sees({ "7 citation-needed", "9 citation-needed" })
  vim.cmd("Citelsp")
  editor.eventually("the quickfix list", function()
    return #vim.fn.getqflist() > 0
  end)
  local items = vim.fn.getqflist()
  editor.same(
    vim.tbl_map(function(item)
      return ("%s:%d"):format(vim.fs.basename(vim.fn.bufname(item.bufnr)), item.lnum)
    end, items),
    { "main.tex:7", "main.tex:9", "methods.tex:2" }
  )
  editor.contains(notices[#notices].message, "3 findings in 2 files")
  vim.cmd("cc 3")
  editor.sees({ "2 citation-needed" })
  editor.same(vim.api.nvim_win_get_cursor(0), { 2, vim.diagnostic.get(0)[1].col })

  -- An entry that is only in its buffer can be cited.
  vim.cmd.split("refs.bib")
  vim.fn.append(
    "$",
    "@book{berg2003, author = {Berg, Eva}, title = {Snow Depth Estimated with the Degree-Day Model}, year = 2003}"
  )
  vim.wait(500) -- Neovim holds a change back for 150 ms
  vim.cmd.hide()
  editor.act_on_line(2, "Cite Berg 2003")
  editor.status("0")

  local files = { plaintex = "a.tex", markdown = "b.md", quarto = "c.qmd", rmd = "d.Rmd", typst = "e.typ" }
  for filetype, name in pairs(files) do
    vim.fn.writefile({ "Earlier work has shown that permafrost is thawing." }, name)
    vim.cmd.edit(name)
    editor.same(vim.bo.filetype, filetype)
    editor.sees({ "1 citation-needed" })
  end
  editor.same(#vim.lsp.get_clients(), 1)

  local report = editor.health("citelsp")
  editor.contains(report, "The server is running")
  editor.contains(report, "refs.bib")
  assert(not report:find("ERROR") and not report:find("WARNING"), report)
  no_warnings()
end

function scenarios.beside_a_latex_server()
  local real = vim.fn.executable("texlab") == 1
  vim.lsp.config("texlab", { cmd = real and { "texlab" } or editor.latex_server, filetypes = { "tex" } })
  vim.lsp.enable("texlab")
  vim.cmd.edit("main.tex")
  editor.eventually("both servers", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 2 and require("citelsp").status() == "citelsp: 2"
  end)
  local first, second = unpack(vim.lsp.get_clients({ bufnr = 0 }))
  editor.same(first.offset_encoding, second.offset_encoding)

  local labels = editor.act_on_line(7, "Cite Quist 2015")
  editor.eventually("one finding fewer", function()
    return require("citelsp").status() == "citelsp: 1"
  end)
  editor.same(
    vim.fn.getline(7):gsub("~\\citep{quist2015}", ""),
    "Earlier surveys near Zürich 🏔 have shown that debris slows the melting of ice."
  )
  if not real then
    editor.contains(table.concat(labels), "Build the document")
    editor.sees({ "1 other", "9 citation-needed" })
  end
  no_warnings()
end

function scenarios.literature()
  vim.lsp.config("citelsp", { settings = { citelsp = { ignore = { "citation-needed" } } } })
  vim.fn.writefile({ "[]" }, "refs.json")
  local lines =
    { "---", "bibliography: refs.json", "---", "We use Kestrel [@].", "", "Dunes drift (arXiv:2101.00001)." }
  vim.fn.writefile(lines, "notes.md")
  vim.cmd.edit("notes.md")
  editor.eventually("the empty citation", function()
    return vim.tbl_contains(editor.findings(), "4 citation-unfinished")
  end)
  local function cites(line, text)
    editor.eventually(text, function()
      return vim.fn.getline(line) == text
    end)
  end

  local proposed
  vim.ui.input = function(options, on_confirm)
    proposed = options.default
    editor.choose("Kestrel: a solver for tidal flow — Holm, Sørlie · 2019", function()
      on_confirm("tidal")
    end)
  end
  editor.act_on_line(4, "Search the literature…")
  cites(4, "We use Kestrel [@holm2019].")
  editor.same(proposed, "Kestrel")

  -- The second entry goes into a buffer that has not been saved.
  vim.api.nvim_win_set_cursor(0, { 6, 20 })
  editor.choose("Add to refs.json and cite", vim.lsp.buf.code_action)
  cites(6, "Dunes drift [@delarua2021].")
  vim.cmd.wall()
  local items = vim.json.decode(table.concat(vim.fn.readfile("refs.json"), "\n"))
  editor.same({ items[1].id, items[2].id }, { "holm2019", "delarua2021" })
  no_warnings()
end

function scenarios.without_server()
  vim.cmd.edit("main.tex")
  vim.cmd("Citelsp")
  editor.contains(notices[#notices].message, ":checkhealth citelsp")
  vim.cmd("Citelsp nonsense")
  editor.contains(notices[#notices].message, "cancel, check, off, on, restore, search, undo")
  editor.contains(editor.health("citelsp"), "citelsp was not found")
end

function scenarios.installed()
  editor.same(vim.lsp.config.citelsp.cmd, { "citelsp", "serve" })
  editor.same(vim.lsp.is_enabled("citelsp"), true)
  editor.same(vim.fn.exists(":Citelsp"), 2)
  vim.cmd.help("citelsp-install")
  editor.same(vim.fn.expand("%:t"), "citelsp.txt")
end

scenarios[arg[1]]()
print("scenario passed")
