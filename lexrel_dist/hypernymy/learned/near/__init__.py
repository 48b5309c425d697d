"""The near head, which picks a term's near hypernyms, or its direct parent, among many candidates.

The pair scorer's head tells whether one pair is true, and so it is as sure of *entity* as of
*feline*. This one is trained to choose. Both read the same vectors, and are kept in one file.
"""
