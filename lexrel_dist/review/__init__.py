"""What people are handed to look at: the parts that reports share, and filled-in sheets."""
