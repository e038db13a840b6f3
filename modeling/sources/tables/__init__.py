"""Tables as people save them, whatever they are about.

`tabular` opens a file, `layouts` tells a kind of table by its headings, and a `sheets.Sheet` holds the table while it
is read. `cells` and `dates` turn its text into numbers, flags and dates.
"""
