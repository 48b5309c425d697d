# The keys of jobs that extract expressions.
patterns: light_verbs
match: shortest
min_count: 2
report_size: 20000
judging_size: 200
