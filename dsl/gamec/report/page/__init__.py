"""A solution as a web page, or as a fragment for a notebook."""

from gamec.report.page.render import notebook_fragment, whole_page

__all__ = ["notebook_fragment", "whole_page"]
