"""Finding the pages that share much of their print, such as the forms of one template.

`groups` runs while a pack is built, and its result is stored: recognition compares a frame with a
whole group. `overlap` runs on a finished pack, and measures how alike its pages are for `check`.
"""
