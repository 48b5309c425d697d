"""The learned scorer: each term goes through an encoder once, and a small head scores the pairs.

``scorer`` runs it, ``head`` is the network, and ``weights`` is its file. ``examples`` draws
training pairs from a lexicon, ``training`` fits a head to them, and ``validation`` measures it
on terms that it has not seen.
"""
