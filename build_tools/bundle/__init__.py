"""Build paragraph_py/hosting/bundled/: all that a site needs besides its packs."""
