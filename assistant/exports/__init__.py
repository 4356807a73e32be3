"""Answers and tables as files: a workbook with live formulas, or a PDF of the cited pages."""
