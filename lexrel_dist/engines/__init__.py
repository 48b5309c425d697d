"""Starting or joining a cluster, and mapping work over it."""
