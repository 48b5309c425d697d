config: null
out: releases
to: null
