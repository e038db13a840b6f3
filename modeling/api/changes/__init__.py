"""Whatever changes a workspace, or shows what only its editors may see.

Nothing here checks who asks. So only the commands, `League` and `courtspace.ui.actions` may import this package.
"""
