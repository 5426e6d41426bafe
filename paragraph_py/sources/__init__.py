"""Read the input files: PDFs (`pdf`, `text`), images (`images`) and video (`recordings`).

`discovery` lists the files under some paths, and `formats.open_source` opens one as a
`pages.Source`.
"""
