"""Jobs as functions: they wire readers, stages, engines and reports together."""
