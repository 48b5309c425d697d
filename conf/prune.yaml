config: null
out: releases
store: lexrel-store
keep: 7
keep_days: 1
dry_run: false
