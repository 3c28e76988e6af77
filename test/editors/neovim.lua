-- Opens src/search.ts, leaves an edit unsaved, runs the code action of kind $ACTION, and saves everything.
vim.lsp.config('mcp_migrate', {
  cmd = { vim.env.NODE, vim.env.MCP_MIGRATE, 'lsp', '--stdio' },
  filetypes = { 'typescript', 'typescriptreact', 'javascript', 'javascriptreact' },
  root_markers = { 'package.json' },
  init_options = { zod = vim.env.ZOD },
})
vim.lsp.enable('mcp_migrate')
vim.o.fixendofline = false

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'timed out waiting for ' .. what)
end

vim.cmd.edit('src/search.ts')
wait_for('diagnostics', function() return #vim.diagnostic.get(0) > 0 end)
local line = vim.diagnostic.get(0)[1].lnum
vim.api.nvim_buf_set_lines(0, 0, 0, true, { '// unsaved 😀' })
wait_for('moved diagnostics', function() return vim.diagnostic.get(0)[1].lnum == line + 1 end)

local first = vim.diagnostic.get(0)[1]
io.stdout:write(vim.api.nvim_buf_get_text(0, first.lnum, first.col, first.end_lnum, first.end_col, {})[1])
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
local tick = vim.b.changedtick
vim.lsp.buf.code_action({ context = { only = { vim.env.ACTION } }, apply = true })
wait_for('the edit', function() return vim.b.changedtick ~= tick end)
vim.cmd('silent wall')
