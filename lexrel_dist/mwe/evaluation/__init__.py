"""Measuring expressions and translations against gold data and judges."""
