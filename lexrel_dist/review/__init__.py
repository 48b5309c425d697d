"""What people review and decide: the parts that reports share, sheets and decisions."""
