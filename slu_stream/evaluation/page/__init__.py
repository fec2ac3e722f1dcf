"""The evaluation report as one self-contained HTML page, with no scripts and no external resources."""

from slu_stream.evaluation.page.rendering import render_report_page

__all__ = ["render_report_page"]
