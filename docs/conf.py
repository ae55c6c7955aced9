"""Sphinx's settings for `make docs`. The source folder is the repository's, so links work as they do in a clone."""

from evenhand import __version__

project = html_title = "Evenhand"
release = __version__
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**"]
exclude_patterns = [".*", "site"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
# It would turn a flag's two hyphens into a dash.
smartquotes = False

default_role = "py:obj"
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
# The docstrings of these point into scikit-learn's own manual.
autodoc_default_options["exclude-members"] = "set_fit_request, set_predict_request, set_score_request"
autodoc_inherit_docstrings = False
maximum_signature_line_length = 100
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_copy_source = html_show_copyright = html_show_sphinx = False
