"""What people have decided about expressions, and how it changes a result."""
