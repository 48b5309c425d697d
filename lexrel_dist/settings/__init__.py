"""The settings of each job, as plain typed data in which every key is declared once.

These modules do no I/O and import nothing slow, so ``--help`` can be written from them.
"""
