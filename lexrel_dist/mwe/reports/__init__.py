"""The page, the sheet and the termbase that the expression jobs write."""
