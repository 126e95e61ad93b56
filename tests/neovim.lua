-- Drives `dhmap lsp` from headless Neovim, set up by the very lines of docs/text-editors.md.
-- From the project's root, with `dhmap` on the PATH: nvim --clean --headless -l tests/neovim.lua

local function read(path)
  return assert(io.open(path, "rb")):read("*a")
end

local function wait_for(what, holds)
  assert(vim.wait(30000, holds, 10), "timed out waiting for " .. what)
end

local function codes()
  return table.concat(vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)), " ")
end

local function changed_by(what, work)
  local before = vim.b.changedtick
  work()
  wait_for(what, function() return vim.b.changedtick ~= before end)
end

vim.cmd("filetype on")
assert(loadstring(read("docs/text-editors.md"):match("```lua\n(.-)```")))()

-- As Windows saves it, and with a character of two UTF-16 units ahead of the mistake.
local sound = "\239\187\191" .. read("examples/harbor.dh-map"):gsub('"pier", ', '"pi🌊r",'):gsub("\n", "\r\n")
local folder = vim.fn.tempname() .. "/my [old] maps"
local path = folder .. "/café.dh-map"
vim.fn.mkdir(folder, "p")
vim.fn.writefile({ '{ "codes": { "model-not-found": "allow" } }' }, folder .. "/.dhmap.jsonc")
local file = assert(io.open(path, "wb"))
file:write((sound:gsub('"material": "wood" }', '"material": "wod" }')))
file:close()
vim.cmd.edit(vim.fn.fnameescape(path))

wait_for("the finding", function() return codes() == "unknown-brush-material" end)
local found = vim.diagnostic.get(0)[1]
assert(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == '"wod"')
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
changed_by("the fix", function() vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true }) end)
wait_for("the finding to go", function() return codes() == "" end)

vim.fn.search([["target": "\zsbell]])
changed_by("the rename", function() vim.lsp.buf.rename("gong") end)
vim.lsp.buf.format({ timeout_ms = 30000 })
vim.cmd("silent write")
assert(read(path) == sound:gsub('"bell"', '"gong"'):gsub('"hull", ', '"hull",    '), read(path))

vim.fn.search([["state": "\zstrigger]])
vim.cmd("normal! D")
wait_for("the syntax error", function() return codes():find("syntax") ~= nil end)
local place = vim.lsp.util.make_position_params(0, "utf-16")
place.position.character = #vim.api.nvim_get_current_line()
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", place, 30000))
assert(vim.deep_equal(vim.tbl_map(function(item) return item.label end, answer.result), { "solid", "off", "trigger" }))
print("All is well.\n")
